package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.tasksets.Split;

/**
 * How long to train, and when to log, save, validate and test. A period or a number of tasks of 0
 * means never.
 */
public record Periods(
    int iterations,
    int logEvery,
    int validEvery,
    int validTasks,
    int testTasks,
    int checkpointEvery,
    int keepEvery,
    boolean allowsTrainedClasses) {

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
          .in(Group.EVALUATION, Role.TESTING, Mark.TRAINING_ONLY, Mark.UNSCORED);
  private static final Option<Integer> VALID_TASKS =
      Option.of(
              "valid-tasks",
              Kind.count(0),
              "Tasks in a validation, the same each time; 0 for none.")
          .orElse(200)
          .in(Group.EVALUATION, Role.TESTING, Mark.UNSCORED);
  private static final Option<Integer> TEST_TASKS =
      Option.of("test-tasks", Kind.count(0), "Tasks in the final test; 0 for none.")
          .orElse(1000)
          .in(Group.EVALUATION, Role.TESTING, Mark.UNSCORED);
  private static final Option<Integer> LOG_EVERY =
      Option.of(
              "log-every",
              Kind.count(0),
              "Reports the mean training loss and accuracy after this many iterations; 0 for"
                  + " never.")
          .orElse(100)
          .in(Group.RUN, Role.ENVIRONMENT);
  private static final Option<Integer> CHECKPOINT_EVERY =
      Option.of(
              "checkpoint-every",
              Kind.count(0),
              "Saves after this many iterations; with 0, only at the start, a stop and the end.")
          .orElse(250)
          .in(Group.RUN, Role.ENVIRONMENT);
  private static final Option<Integer> KEEP_EVERY =
      Option.of(
              "keep-every",
              Kind.count(0),
              "Keeps a numbered checkpoint after this many iterations; 0 for never.")
          .orElse(0)
          .in(Group.RUN, Role.ENVIRONMENT);
  private static final Option<Boolean> ALLOW_TRAINED =
      Option.of(
              "allow-trained-classes",
              Kind.flag(),
              "Validates and tests even on classes that the weights were trained on.")
          .in(Group.EVALUATION, Role.TESTING, Mark.UNSCORED);

  static final List<Option<?>> OPTIONS =
      List.of(
          ITERATIONS,
          VALID_EVERY,
          VALID_TASKS,
          TEST_TASKS,
          ALLOW_TRAINED,
          LOG_EVERY,
          CHECKPOINT_EVERY,
          KEEP_EVERY);

  static Periods of(Settings settings) {
    return new Periods(
        settings.get(ITERATIONS),
        settings.get(LOG_EVERY),
        settings.get(VALID_EVERY),
        settings.get(VALID_TASKS),
        settings.get(TEST_TASKS),
        settings.get(CHECKPOINT_EVERY),
        settings.get(KEEP_EVERY),
        settings.find(ALLOW_TRAINED).orElse(false));
  }

  /** Tells whether the run validates at all. */
  public boolean validates() {
    return validEvery > 0 && validTasks > 0;
  }

  /** Returns the splits that the run is judged on. */
  public List<Split> judgedSplits() {
    return Stream.of(Split.VALIDATION, Split.TEST)
        .filter(split -> split == Split.TEST ? testTasks > 0 : validates())
        .toList();
  }

  /** Tells whether a periodic validation is due once this many iterations are done. */
  public boolean validatesAt(long done) {
    return validates() && isDue(done, validEvery);
  }

  /** Tells whether to save once this many iterations are done. */
  public boolean savesAt(long done) {
    return done == iterations || isDue(done, checkpointEvery) || keepsAt(done);
  }

  /** Tells whether to keep the checkpoint of this iteration. */
  public boolean keepsAt(long done) {
    return isDue(done, keepEvery);
  }

  /** Tells whether a periodic log line is due once this many iterations are done. */
  public boolean logsAt(long done) {
    return isDue(done, logEvery);
  }

  private static boolean isDue(long done, int period) {
    return period > 0 && done > 0 && done % period == 0;
  }
}
