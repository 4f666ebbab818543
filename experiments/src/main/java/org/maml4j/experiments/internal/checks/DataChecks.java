package org.maml4j.experiments.internal.checks;

import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.experiments.internal.resolve.Periods;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.DataClasses;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** Refuses data on which a score would be wrong, and warns of data on which it may mislead. */
public final class DataChecks {
  /**
   * With fewer examples, chance in their choice moves an accuracy of a half by 3 points or more.
   */
  private static final int ENOUGH_EXAMPLES = 1000;

  /** When each example is asked about this often, that chance outweighs the choice of tasks. */
  private static final int MOST_USES = 4;

  private DataChecks() {}

  /** Checks the splits that a run will be judged on, given what its initial weights have seen. */
  public static void beforeTraining(
      TrainedClasses inherited, Tasksets data, RunSpec run, Consumer<String> warn) {
    Periods periods = run.periods();
    periods.judgedSplits().forEach(data::split);
    DataClasses classes = DataClasses.behind(data.train()).orElse(null);
    if (classes == null || periods.judgedSplits().isEmpty()) {
      return;
    }
    TrainedClasses trained =
        periods.iterations() > 0 ? inherited.and(TrainedClasses.of(data)) : inherited;
    ClassOverlapCheck overlap = new ClassOverlapCheck(trained, classes, run, warn);
    String tense = inherited.sources().isEmpty() ? "would be" : "were or would be";
    periods.judgedSplits().forEach(split -> overlap.require(split, tense));
    if (periods.testTasks() > 0) {
      fewExamples(data, classes, Split.TEST, periods.testTasks()).ifPresent(warn);
    }
  }

  /** Checks the split that trained weights are tested on. */
  public static void beforeTesting(
      TrainedClasses trained,
      Tasksets data,
      Split split,
      int tasks,
      RunSpec run,
      Consumer<String> warn) {
    DataClasses classes = DataClasses.behind(data.split(split)).orElse(null);
    if (classes != null) {
      new ClassOverlapCheck(trained, classes, run, warn).require(split, "were");
      inverted(trained, classes, split, run).ifPresent(warn);
      fewExamples(data, classes, split, tasks).ifPresent(warn);
    }
  }

  /** Checks the split that features are made of. Those of trained classes have their uses. */
  public static void beforeExtracting(
      TrainedClasses trained,
      DataClasses classes,
      Split split,
      RunSpec run,
      Consumer<String> warn) {
    if (split != Split.TRAIN) {
      new ClassOverlapCheck(trained, classes, run, warn).report(split);
    }
    inverted(trained, classes, split, run).ifPresent(warn);
  }

  private static Optional<String> inverted(
      TrainedClasses trained, DataClasses classes, Split split, RunSpec run) {
    DataSpec data = run.data().spec();
    if (!classes.hasImages() || trained.include(classes.fingerprint())) {
      return Optional.empty();
    } else if (!data.has(Trait.DRAWINGS)) {
      return trained.background().against(classes.background(split), "these images");
    }
    // Where a checkpoint records no images, its background is known only for drawings.
    boolean unknown =
        trained.background() == Background.MIXED
            && trained.sources().stream().anyMatch(source -> source.images().isEmpty());
    return Optional.of(
            "The drawings of %s are inverted to light on dark, but the network %s trained on dark on light, which can cost much accuracy. Test on their files with --dataset folder, which inverts nothing."
                .formatted(data, unknown ? "may have been" : "was"))
        .filter(text -> unknown || trained.background() == Background.LIGHT);
  }

  private static Optional<String> fewExamples(
      Tasksets data, DataClasses classes, Split split, int tasks) {
    long examples = count(classes, split);
    if (examples >= ENOUGH_EXAMPLES
        || tasks * data.split(split).task(0).queryY().shape().head() < MOST_USES * examples) {
      return Optional.empty();
    }
    // The 95 % interval of a share of one half.
    long points = Math.round(100 * 0.98 / Math.sqrt((double) examples));
    return Optional.of(
        ("Only %1$s %2$s underlie the %3$s %4$s tasks, so the score's interval is too narrow: it"
                + " covers the choice of tasks, while the choice of %2$s can move the %5$s. Add"
                + " %2$s to that split.")
            .formatted(
                examples,
                classes.noun(),
                tasks,
                split.name().toLowerCase(Locale.ROOT),
                classes.areGroups() ? "error further" : "accuracy by " + points + " points"));
  }

  /** Equal images are copies, and count once. Equal rows may well be separate observations. */
  private static long count(DataClasses classes, Split split) {
    if (!classes.hasImages()) {
      return classes.in(split).stream().mapToLong(classes::size).sum();
    }
    Set<Long> seen = new HashSet<>();
    return classes.in(split).stream()
        .flatMapToLong(classes::hashes)
        .filter(hash -> hash == Picture.TOO_SMALL || seen.add(hash))
        .limit(ENOUGH_EXAMPLES)
        .count();
  }
}
