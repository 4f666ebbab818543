package org.maml4j.experiments.internal.setup;

import java.util.List;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;

/**
 * How long to train, and when to log, save, validate and test. A period or a number of tasks of 0
 * means never.
 */
public record Course(int iterations, int logEvery, int validEvery, int validTasks, int testTasks) {
  private static final int SAVE_EVERY = 250;

  static final Option<Integer> META_BATCH_SIZE =
      Option.of(
              "meta-batch-size",
              Kind.count(1, 1_000_000),
              "Tasks whose meta-gradients are averaged in one outer step.")
          .orElse(32)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  static final Option<Integer> ITERATIONS =
      Option.of("iterations", Kind.count(0), "Outer steps; with 0, the initial weights are tested.")
          .orElse(60_000)
          .in(Group.OUTER_LOOP, Role.LENGTH);
  private static final Option<Integer> VALID_EVERY =
      Option.of(
              "valid-every",
              Kind.count(0),
              "Validates after this many iterations, and after the last; 0 for never.")
          .orElse(250)
          .in(Group.EVALUATION, Role.TESTING);
  private static final Option<Integer> VALID_TASKS =
      Option.of(
              "valid-tasks",
              Kind.count(0),
              "Tasks in a validation, the same each time; 0 for none.")
          .orElse(200)
          .in(Group.EVALUATION, Role.TESTING);
  private static final Option<Integer> TEST_TASKS =
      Option.of("test-tasks", Kind.count(0), "Tasks in the final test; 0 for none.")
          .orElse(1000)
          .in(Group.EVALUATION, Role.TESTING);
  private static final Option<Integer> LOG_EVERY =
      Option.of(
              "log-every",
              Kind.count(0),
              "Reports the mean training loss and accuracy after this many iterations; 0 for"
                  + " never.")
          .orElse(100)
          .in(Group.RUN, Role.ENVIRONMENT);

  static final List<Option<?>> OPTIONS =
      List.of(META_BATCH_SIZE, ITERATIONS, VALID_EVERY, VALID_TASKS, TEST_TASKS, LOG_EVERY);

  /** Reads the course from a run's settings. */
  public static Course of(Settings settings) {
    return new Course(
        settings.get(ITERATIONS),
        settings.get(LOG_EVERY),
        settings.get(VALID_EVERY),
        settings.get(VALID_TASKS),
        settings.get(TEST_TASKS));
  }

  /** Tells whether the run validates at all. */
  public boolean validates() {
    return validEvery > 0 && validTasks > 0;
  }

  /** Tells whether to validate once this many iterations are done. */
  public boolean validatesAt(int done) {
    return validates() && isDue(done, validEvery);
  }

  /** Tells whether to save the weights once this many iterations are done. */
  public boolean savesAt(int done) {
    return isDue(done, SAVE_EVERY);
  }

  /** Tells whether to log once this many iterations are done. */
  public boolean logsAt(int done) {
    return logEvery > 0 && isDue(done, logEvery);
  }

  private boolean isDue(int done, int period) {
    return done == iterations || (done > 0 && done % period == 0);
  }
}
