package org.maml4j.experiments.internal.resolve;

import java.util.List;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Tasksets;

/** The options that say what a task is. */
final class TaskOptions {
  private static final Kind<Integer> EXAMPLES = Kind.count(1, 1_000_000);
  private static final Kind<Integer> CLASSES =
      EXAMPLES.where("a whole number from 2 to 1000000, or 1 for regression", n -> true);

  static final Option<Integer> WAYS =
      Option.of("ways", CLASSES, "Classes in a task, 2 or more.")
          .orElse(5)
          .ignoredWithout("a data set with classes", DataOptions::hasClasses)
          .in(Group.TASKS, Role.SIGNATURE);
  static final Option<Integer> SHOTS =
      Option.of("shots", EXAMPLES, "Examples of each class to adapt on.")
          .orElse(5)
          .in(Group.TASKS, Role.SIGNATURE);
  static final Option<Integer> QUERIES =
      Option.of("queries", EXAMPLES, "Examples of each class to be judged on.")
          .orElse(SHOTS)
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> TRAIN_WAYS =
      Option.of("train-ways", Kind.count(2, 1_000_000), "Classes in a training task.")
          .defaultText("as --ways")
          .needs(
              InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.HEADLESS)),
              s -> InnerOptions.ALGORITHM.has(s, Trait.HEADLESS))
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);
  private static final Option<Integer> TRAIN_QUERIES =
      Option.of("train-queries", EXAMPLES, "Queries of a training task.")
          .defaultText("as --queries")
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);
  private static final Option<Integer> TEST_SHOTS =
      Option.of("test-shots", EXAMPLES, "Shots of validation and test tasks.")
          .orElse(SHOTS)
          .in(Group.TASKS, Role.TESTING);
  private static final Option<Integer> TEST_QUERIES =
      Option.of("test-queries", EXAMPLES, "Queries of validation and test tasks.")
          .orElse(QUERIES)
          .in(Group.TASKS, Role.TESTING);
  private static final Option<Integer> NUM_TASKS =
      Option.of(
              "num-tasks",
              Kind.count(0),
              "Trains on a fixed pool of this many tasks; with 0, each is fresh.")
          .orElse(0)
          .neutral(0)
          .in(Group.TASKS, Role.SIGNATURE);

  /** The seed of the initial weights and the training tasks. */
  static final Option<Long> SEED =
      Option.of(
              "seed",
              Kind.seed(),
              "Decides the initial weights and the training tasks, but not the validation and test"
                  + " tasks.")
          .orElse(42L)
          .in(Group.TASKS, Role.SIGNATURE, Mark.EXTRACTION);

  static final List<Option<?>> OPTIONS =
      List.of(
          WAYS,
          SHOTS,
          QUERIES,
          TRAIN_WAYS,
          TRAIN_QUERIES,
          TEST_SHOTS,
          TEST_QUERIES,
          NUM_TASKS,
          SEED);

  private TaskOptions() {}

  /** Asks a data set for such tasks. */
  static void request(Settings settings, Tasksets.Builder builder) {
    builder
        .shots(settings.get(SHOTS))
        .queries(settings.find(TRAIN_QUERIES).orElse(settings.get(QUERIES)))
        .testShots(settings.get(TEST_SHOTS))
        .testQueries(settings.get(TEST_QUERIES))
        .numTasks(settings.get(NUM_TASKS))
        .seed(settings.get(SEED));
    settings.find(WAYS).ifPresent(builder::ways);
    settings.find(TRAIN_WAYS).ifPresent(builder::trainWays);
  }

  /** Returns settings under which the training split's tasks are like those of the others. */
  static Settings testingOnly(Settings settings) {
    Settings same =
        settings.find(TRAIN_WAYS).isPresent() && DataOptions.hasClasses(settings)
            ? settings.with(TRAIN_WAYS, settings.get(WAYS))
            : settings;
    return same.find(TRAIN_QUERIES).isPresent()
        ? same.with(TRAIN_QUERIES, same.get(QUERIES))
        : same;
  }
}
