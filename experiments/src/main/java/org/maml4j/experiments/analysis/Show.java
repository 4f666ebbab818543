package org.maml4j.experiments.analysis;

import java.nio.file.Path;
import java.util.List;
import org.maml4j.Learner;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.figures.Canvas;
import org.maml4j.experiments.internal.figures.Figures;
import org.maml4j.experiments.internal.figures.LiveCurves;
import org.maml4j.experiments.internal.run.Warnings;
import org.maml4j.tasksets.Split;

/**
 * Tasks, curves and results, each with one call. In an IJava notebook a figure appears under the
 * cell. Elsewhere it is written to a temporary SVG file, whose path is printed.
 *
 * <pre>{@code
 * Result result = Experiments.train(Config.defaults().with("iterations", 500), Show.live());
 * Show.predictions(result.dir(), 0);
 * }</pre>
 */
public final class Show {
  private Show() {}

  /**
   * Shows a task's images, with a row for each class, or the points of a function of one variable.
   * Pixels are drawn from 0 (black) to 1 (white). Other examples are listed by their first numbers.
   */
  public static void task(Task task) {
    new Canvas().accept(Figures.task(task));
  }

  /** Plots a task of one variable, and what a learner predicts before and after adapting to it. */
  public static void fit(Task task, Learner before, Learner after) {
    new Canvas().accept(Figures.fit(task, before, after));
  }

  /** Adapts a run's last weights to the validation task of this number, and shows their answers. */
  public static void predictions(Path run, long task) {
    new Canvas().accept(Figures.predictions(run, task, new Warnings()));
  }

  /**
   * Returns a listener that redraws accuracy and loss during training, and prints warnings. Runs
   * that are given the same one, in turn, share its figure.
   */
  public static Listener live() {
    return new LiveCurves(new Canvas());
  }

  /** Plots the accuracy and loss that runs have logged. */
  public static void curves(Path... runs) {
    new Canvas().accept(Figures.curves(List.of(runs)));
  }

  /** Plots how the last weights of runs do on validation tasks after each inner step. */
  public static void steps(Path... runs) {
    new Canvas().accept(Figures.steps(List.of(runs), new Warnings()));
  }

  /** Prints what {@link Analysis#compare} finds: the runs' results and their differences. */
  public static void comparison(Split split, Path... runs) {
    System.out.println(Analysis.compare(List.of(runs), split, Config.defaults(), new Warnings()));
  }
}
