package org.maml4j.experiments.internal.figures;

import java.nio.file.Path;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.tasksets.Split;

/** Adapts a run's last weights to one validation task, and draws what they predict. */
final class SampleTask {
  private SampleTask() {}

  /** Returns SVG: images with their predictions, or the fit of a function of one variable. */
  static String draw(Path dir, long number, Config overrides, Listener listener) {
    try (Restored run = Restored.open(dir, RunFolder.LAST, Split.VALIDATION, overrides, listener)) {
      Task task = run.tasksets().validation().task(number);
      Preprocessing pixels = run.trainer().spec().data().pixels();
      if (pixels != null && TaskPicture.suits(task)) {
        return images(run, task, pixels);
      } else if (FitPicture.suits(task) && !Targets.areLabels(task.queryY())) {
        return fit(run, task);
      }
      throw new InputException("Tasks of " + run.tasksets().name() + " have no picture.");
    }
  }

  private static String images(Restored run, Task task, Preprocessing pixels) {
    List<Outcome> outcomes = adapt(run, task);
    Outcome last = outcomes.get(outcomes.size() - 1);

    Task shown =
        Task.of(
                visible(task.supportX(), pixels),
                task.supportY(),
                visible(task.queryX(), pixels),
                task.queryY())
            .withClasses(task.classes());
    return new TaskPicture(shown, run.tasksets().classNames()::get, last).toSvg();
  }

  private static String fit(Restored run, Task task) {
    FitPicture picture = new FitPicture("The fit to one", task);
    PlainArray inputs = picture.inputs();
    // Only the outputs are drawn, so any targets of the right shape will do.
    List<Outcome> fits = adapt(run, Task.of(task.supportX(), task.supportY(), inputs, inputs));
    int steps = fits.size() - 1;
    return picture.fits(fits.get(0).outputs(), fits.get(steps).outputs(), steps).toSvg();
  }

  /** Undoes the normalisation of images. */
  private static PlainArray visible(PlainArray images, Preprocessing pixels) {
    if (pixels.mean().isEmpty()) {
      return images;
    }
    double[] values = images.toDoubles();
    for (int i = 0; i < values.length; i++) {
      int channel = i / (pixels.size() * pixels.size()) % pixels.channels();
      values[i] = values[i] * pixels.deviation().get(channel) + pixels.mean().get(channel);
    }
    return PlainArray.of(values, images.shape().getShape());
  }

  private static List<Outcome> adapt(Restored run, Task task) {
    return run.trainer().loop().evaluate(number -> task, 1, true).get(0);
  }
}
