package org.maml4j.experiments.internal.figures;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.rl.internal.PolicyComputation;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.rows.RowDataSet;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;

/** Adapts a run's last weights to one validation task, and draws what they predict. */
final class SampleTask {
  private SampleTask() {}

  /** Returns SVG: images or rows with their predictions, a fit, or rollouts. */
  static String draw(Path dir, long number, Config overrides, Listener listener) {
    try (Restored run = Restored.open(dir, RunFolder.LAST, Split.VALIDATION, overrides, listener)) {
      Task task = run.tasksets().validation().task(number);
      Preprocessing pixels = run.trainer().spec().data().pixels();
      if (run.trainer().computation() instanceof PolicyComputation policy) {
        return RolloutPicture.toSvg(policy.environment(), task, policy.test(run.weights(), task));
      } else if (pixels != null && TaskPicture.suits(task)) {
        return images(run, task, pixels);
      } else if (Targets.areLabels(task.queryY())) {
        return rows(run, task, number);
      }
      // A table's inputs and targets are scaled, and the picture of a fit would show them so.
      boolean plain = run.tasksets().description().encoding().isEmpty();
      return plain && FitPicture.suits(task) && task.supportX().shape().dimension() == 2
          ? fit(run, task)
          : ValuePicture.toSvg(adapt(run, task));
    }
  }

  private static String rows(Restored run, Task task, long number) {
    List<Outcome> outcomes = adapt(run, task);
    List<Integer> classes = task.classes();
    IntFunction<String> names = names(run);
    return new TaskTable(
            task,
            label -> names.apply(label < classes.size() ? classes.get(label) : label),
            words(run, task, number),
            outcomes.get(outcomes.size() - 1))
        .toSvg();
  }

  private static TaskTable.Words words(Restored run, Task task, long number) {
    DataSet data = SourcedTaskset.dataOf(run.tasksets().validation()).orElse(null);
    if (!(data instanceof RowDataSet rows)) {
      return TaskTable.byNumbers(task);
    }
    RowDataSet.Drawn drawn = rows.drawn(Split.VALIDATION, number);
    return (query, example) -> written((query ? drawn.query() : drawn.support()).get(example));
  }

  /** Returns a row as its file has it. A vector is only named. */
  private static String written(RowDataSet.Example row) {
    Map<String, String> cells = row.cells();
    if (cells.size() == 1) {
      return cells.values().iterator().next();
    } else if (cells.isEmpty()) {
      return "row %s of %s".formatted(row.number(), row.file().getFileName());
    }
    return cells.entrySet().stream()
        .map(cell -> cell.getKey() + " " + cell.getValue())
        .collect(Collectors.joining(", ", "row " + row.number() + ": ", ""));
  }

  /** A user's own tasks may number their classes without naming them. */
  private static IntFunction<String> names(Restored run) {
    List<String> names = run.tasksets().classNames();
    return index -> index >= 0 && index < names.size() ? names.get(index) : "class " + index;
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
    return new TaskPicture(shown, names(run), last).toSvg();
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
    int plane = (int) pixels.shape().slice(1).size();
    for (int i = 0; i < values.length; i++) {
      int channel = i / plane % pixels.channels();
      values[i] = values[i] * pixels.deviation().get(channel) + pixels.mean().get(channel);
    }
    return PlainArray.of(values, images.shape().getShape());
  }

  private static List<Outcome> adapt(Restored run, Task task) {
    List<Outcome> outcomes = new ArrayList<>();
    run.trainer().evaluate(number -> task, 1, true, outcomes::addAll);
    return outcomes;
  }
}
