package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Range;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.Uneven;
import org.maml4j.tasksets.internal.sampling.Allotment;
import org.maml4j.tasksets.internal.sampling.Variation;

/** The options that say what a task is. */
final class TaskOptions {
  private static final Kind<Integer> EXAMPLES = Kind.count(1, 1_000_000);
  private static final Kind<Integer> CLASSES =
      EXAMPLES.where("a whole number from 2 to 1000000, or 1 for regression", n -> true);

  private static final Kind<Object> SHOT_RANGE = Range.kind(EXAMPLES, 1, "1..10");
  private static final String WITH_CLASSES = "a data set with classes";
  private static final String PLAIN = "plain";
  private static final String META_DATASET = "meta-dataset";
  private static final String COUNTED = "--sampler " + PLAIN;

  private static final Option<String> SAMPLER =
      Option.of(
              "sampler",
              Kind.oneOf(List.of(PLAIN, META_DATASET)),
              "plain takes the shots and queries that are asked for; meta-dataset draws them from"
                  + " the classes' sizes, as Triantafillou et al. (2020) do.")
          .defaultText(PLAIN)
          .neutral(PLAIN)
          .needs(WITH_CLASSES, DataOptions::hasClasses)
          .in(Group.TASKS, Role.SIGNATURE);

  private static final Option<Boolean> WITHIN_PARENT =
      Option.of(
              "within-parent",
              Kind.flag(),
              "Takes each task's classes from one parent class, such as an alphabet.")
          .neutral(false)
          .needs(WITH_CLASSES, DataOptions::hasClasses)
          .in(Group.TASKS, Role.SIGNATURE);

  private static final Option<Boolean> TRAIN_WITHIN_PARENT =
      Option.of(
              "train-within-parent",
              Kind.flag(),
              "Takes the classes from one parent class in training tasks only.")
          .neutral(false)
          .needs(WITH_CLASSES, DataOptions::hasClasses)
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<Double> DIRICHLET =
      Option.of(
              "dirichlet-queries",
              Kind.number()
                  .where(
                      "0, or a number from 0.01 to 1000000",
                      x -> x == 0 || Variation.isConcentration(x)),
              "Shares a task's queries among its classes by a Dirichlet distribution of this"
                  + " concentration, such as 2; with 0, equally.")
          .defaultText("0")
          .neutral(0.0)
          .needs(WITH_CLASSES + ", and " + COUNTED, s -> DataOptions.hasClasses(s) && isCounted(s))
          .in(Group.TASKS, Role.SIGNATURE);

  static final Option<Object> WAYS =
      Option.of(
              "ways",
              Range.kind(CLASSES, 2, "5..20"),
              "Classes in a task, 2 or more. From a range, such as 5..20, each task draws its own.")
          .orElse("5; 5..50 for " + META_DATASET, s -> isCounted(s) ? (Object) 5 : "5..50")
          .ignoredWithout(WITH_CLASSES, DataOptions::hasClasses)
          .in(Group.TASKS, Role.SIGNATURE);

  static final Option<Object> SHOTS =
      Option.of(
              "shots",
              SHOT_RANGE,
              "Examples of each class to adapt on. From a range, such as 1..10, each class draws"
                  + " its own.")
          .orElse(5)
          .needs(COUNTED, TaskOptions::isCounted)
          .refinedBy((shots, s) -> ofClasses("shots", shots, s))
          .in(Group.TASKS, Role.SIGNATURE);

  static final Option<Integer> QUERIES =
      Option.of("queries", EXAMPLES, "Examples of each class to be judged on.")
          .orElse("as --shots, or their most", s -> Range.of(s.get(SHOTS)).most())
          .needs(COUNTED, TaskOptions::isCounted)
          .in(Group.TASKS, Role.SIGNATURE);

  private static final Option<Object> TRAIN_WAYS =
      Option.of(
              "train-ways",
              Range.kind(Kind.count(2, 1_000_000), 2, "5..20"),
              "Classes in a training task, or their range.")
          .defaultText("as --ways")
          .needs(
              InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.HEADLESS)),
              s -> InnerOptions.ALGORITHM.has(s, Trait.HEADLESS))
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);

  /** It has a value only where the head has outputs that no task uses. */
  static final Option<Integer> HEAD_WAYS =
      Option.of(
              "head-ways",
              EXAMPLES,
              "Outputs of the head, as of one that --init brings. A task with fewer ways uses the"
                  + " first.")
          .defaultText("the most --ways")
          .needs(
              WITH_CLASSES + ", and an algorithm with a head",
              s -> DataOptions.hasClasses(s) && !InnerOptions.ALGORITHM.has(s, Trait.HEADLESS))
          .refinedBy((outputs, s) -> outputs.filter(count -> hasSurplus(count, s.get(WAYS))))
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<Integer> TRAIN_QUERIES =
      Option.of("train-queries", EXAMPLES, "Queries of a training task.")
          .defaultText("as --queries")
          .needs(COUNTED, TaskOptions::isCounted)
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<Object> TEST_SHOTS =
      Option.of("test-shots", SHOT_RANGE, "Shots of validation and test tasks, or their range.")
          .orElse(SHOTS)
          .needs(COUNTED, TaskOptions::isCounted)
          .refinedBy((shots, s) -> ofClasses("test-shots", shots, s))
          .in(Group.TASKS, Role.TESTING);

  private static final Option<Integer> TEST_QUERIES =
      Option.of("test-queries", EXAMPLES, "Queries of validation and test tasks.")
          .orElse(QUERIES)
          .needs(COUNTED, TaskOptions::isCounted)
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
          SAMPLER,
          WITHIN_PARENT,
          TRAIN_WITHIN_PARENT,
          DIRICHLET,
          WAYS,
          SHOTS,
          QUERIES,
          TRAIN_WAYS,
          HEAD_WAYS,
          TRAIN_QUERIES,
          TEST_SHOTS,
          TEST_QUERIES,
          NUM_TASKS,
          SEED);

  private TaskOptions() {}

  /** Tells whether options, and not the sampler, count the shots and queries. */
  private static boolean isCounted(Settings settings) {
    return settings.find(SAMPLER).orElse(PLAIN).equals(PLAIN);
  }

  /** Tells whether all tasks have one number of ways from the whole split, and equal queries. */
  static boolean isUsual(Settings settings) {
    return isCounted(settings)
        && !settings.find(WITHIN_PARENT).orElse(false)
        && !settings.find(TRAIN_WITHIN_PARENT).orElse(false)
        && settings.find(DIRICHLET).orElse(0.0) == 0
        && !range(settings, WAYS).varies();
  }

  /** Returns an option's range, which is 1 alone if it has no value. */
  static Range range(Settings settings, Option<Object> option) {
    return Range.of(settings.find(option).orElse(1));
  }

  private static Optional<Object> ofClasses(String name, Optional<Object> shots, Settings s) {
    if (shots.isPresent() && Range.of(shots.get()).varies() && !DataOptions.hasClasses(s)) {
      throw new InputException(
          "--%s is %s, but each class draws its shots from a range, and %s has no classes. Give one number."
              .formatted(name, shots.get(), DataOptions.DATASET.spec(s)));
    }
    return shots;
  }

  private static boolean hasSurplus(int outputs, Object ways) {
    int most = Range.of(ways).most();
    if (most > outputs) {
      throw new InputException(
          "--ways is %s, but the network's head has only %s outputs. Lower --ways, or train a larger head; %s has none, and takes any ways."
              .formatted(
                  ways, outputs, InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.HEADLESS))));
    }
    return most < outputs;
  }

  private static Range trainWays(Settings settings) {
    return settings.find(TRAIN_WAYS).map(Range::of).orElse(range(settings, WAYS));
  }

  private static int trainQueries(Settings settings) {
    return settings.find(TRAIN_QUERIES).orElse(settings.get(QUERIES));
  }

  /** Asks a data set for such tasks. */
  static void request(Settings settings, Tasksets.Builder builder) {
    if (isCounted(settings)) {
      builder
          .shots(range(settings, SHOTS).most())
          .queries(trainQueries(settings))
          .testShots(range(settings, TEST_SHOTS).most())
          .testQueries(settings.get(TEST_QUERIES));
    }
    builder.uneven(uneven(settings)).numTasks(settings.get(NUM_TASKS)).seed(settings.get(SEED));
    settings.find(WAYS).map(Range::of).map(Range::most).ifPresent(builder::ways);
    settings.find(TRAIN_WAYS).map(Range::of).map(Range::most).ifPresent(builder::trainWays);
  }

  private static Uneven uneven(Settings settings) {
    Uneven uneven = isCounted(settings) ? Uneven.NONE : Uneven.NONE.metaDataset();
    Range ways = range(settings, WAYS);
    Range trainWays = trainWays(settings);
    if (ways.varies()) {
      uneven = uneven.waysFrom(ways.least());
    }
    if (ways.varies() || trainWays.varies()) {
      uneven = uneven.trainWaysFrom(trainWays.least());
    }
    Range shots = range(settings, SHOTS);
    Range testShots = range(settings, TEST_SHOTS);
    if (shots.varies() || testShots.varies()) {
      uneven = uneven.shotsFrom(shots.least()).testShotsFrom(testShots.least());
    }
    double concentration = settings.find(DIRICHLET).orElse(0.0);
    if (concentration > 0) {
      uneven = uneven.dirichletQueries(concentration);
    }
    if (settings.find(TRAIN_WITHIN_PARENT).orElse(false)) {
      uneven = uneven.trainWithinParent();
    }
    return settings.find(WITHIN_PARENT).orElse(false) ? uneven.withinParent() : uneven;
  }

  /** Returns the outputs that the head needs; 1 without classes. */
  static int outputs(Settings settings) {
    return settings.find(HEAD_WAYS).orElse(range(settings, WAYS).most());
  }

  /** Returns how large tasks get. */
  static RunSpec.Largest largest(Settings s) {
    Allotment training = new Allotment.MetaDataset();
    Allotment testing = training;
    if (isCounted(s)) {
      training = new Allotment.Asked(1, range(s, SHOTS).most(), trainQueries(s), 0);
      testing = new Allotment.Asked(1, range(s, TEST_SHOTS).most(), s.get(TEST_QUERIES), 0);
    }
    int trained = trainWays(s).most();
    int tested = range(s, WAYS).most();
    return new RunSpec.Largest(
        training.mostShots(trained),
        training.mostQueries(trained),
        Math.max(testing.mostShots(tested), testing.mostQueries(tested)),
        s.find(HEAD_WAYS).orElse(0));
  }

  /** Returns settings under which the training split's tasks are like those of the others. */
  static Settings testingOnly(Settings settings) {
    Settings same =
        settings.find(TRAIN_WAYS).isPresent() && DataOptions.hasClasses(settings)
            ? settings.with(TRAIN_WAYS, settings.get(WAYS))
            : settings;
    if (same.find(TRAIN_WITHIN_PARENT).isPresent()) {
      same = same.with(TRAIN_WITHIN_PARENT, false);
    }
    return same.find(TRAIN_QUERIES).isPresent()
        ? same.with(TRAIN_QUERIES, same.get(QUERIES))
        : same;
  }
}
