package org.maml4j.experiments.internal.figures;

import ai.djl.ndarray.NDArray;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.analysis.StoredRun;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.internal.Targets;
import org.maml4j.tasksets.Split;

/** The figures that a notebook can show, each as one SVG picture. */
public final class Figures {
  private Figures() {}

  /** Draws a task's images, its points, or else its first numbers. */
  public static String task(Task task) {
    if (TaskPicture.suits(task)) {
      return new TaskPicture(task, index -> "class " + index, null).toSvg();
    } else if (FitPicture.suits(task) && !Targets.areLabels(task.supportY())) {
      return new FitPicture("A", task).toSvg();
    }
    IntFunction<String> names =
        label -> "class " + (label < task.classes().size() ? task.classes().get(label) : label);
    return new TaskTable(task, names, TaskTable.byNumbers(task), null).toSvg();
  }

  /** Draws what two learners predict over the range of a task. */
  public static String fit(Task task, Learner before, Learner after) {
    FitPicture picture = new FitPicture("The fit to one", task);
    return picture
        .fits(outputs(before, picture.inputs()), outputs(after, picture.inputs()), after.steps())
        .toSvg();
  }

  private static PlainArray outputs(Learner learner, PlainArray inputs) {
    try (NDArray outputs = learner.forward(inputs)) {
      return PlainArray.of(outputs);
    }
  }

  /** Draws what a run's last weights predict on a validation task. */
  public static String predictions(Path run, long task, Listener listener) {
    return SampleTask.draw(run, task, Config.defaults(), listener);
  }

  /** Draws accuracy and loss by iteration. */
  public static String curves(List<Path> dirs) {
    Curves curves = new Curves();
    for (Labelled run : labelled(dirs)) {
      curves.addHistory(run.label(), run.colour(), new RunFolder(run.run().dir()).history());
    }
    if (curves.scoresByIteration().isEmpty()) {
      throw new InputException(
          "Nothing has been logged or validated yet. Train for longer, or lower log-every.");
    }
    return Chart.sideBySide(curves.scoresByIteration());
  }

  /** Draws the last weights' validation scores by inner step. */
  public static String steps(List<Path> dirs, Listener listener) {
    Curves curves = new Curves();
    for (Labelled run : labelled(dirs)) {
      curves.addSteps(
          run.label(),
          run.colour(),
          List.of(
              Restored.evaluate(
                      run.run().dir(),
                      RunFolder.LAST,
                      Split.VALIDATION,
                      Config.defaults(),
                      listener)
                  .byStep()));
    }
    if (curves.byStep().isEmpty()) {
      throw new InputException("No score is finite, so there is nothing to draw.");
    }
    return Chart.sideBySide(curves.byStep());
  }

  private static List<Labelled> labelled(List<Path> dirs) {
    if (dirs.isEmpty()) {
      throw new InputException("There is no run to draw. Name one or more.");
    }
    return Labelled.all(StoredRun.readAll(dirs));
  }
}
