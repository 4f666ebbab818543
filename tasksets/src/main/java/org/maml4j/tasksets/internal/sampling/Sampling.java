package org.maml4j.tasksets.internal.sampling;

import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Uneven;

/**
 * How tasks are drawn.
 *
 * @param ways the most, where they vary; so are the other counts
 * @param testing holds for validation too
 * @param upright the splits whose tasks go without quarter turns
 * @param poolSize how many different training tasks there are; 0 for no limit
 * @param warn hears of classes that no task can have
 */
public record Sampling(
    int ways,
    int trainWays,
    Examples training,
    Examples testing,
    long seed,
    long splitSeed,
    long poolSize,
    Set<Split> upright,
    Uneven uneven,
    Consumer<String> warn) {
  /** Refuses a range that ends before it starts. */
  public Sampling {
    Variation variation = uneven.variation();
    requireRange("--ways", variation.ways().below(ways, false), ways);
    requireRange("--train-ways", variation.ways().below(trainWays, true), trainWays);
    requireRange("--shots", variation.shots().below(training.shots(), false), training.shots());
    requireRange("--test-shots", variation.shots().below(testing.shots(), true), testing.shots());
    if (variation.metaDataset() && Math.max(ways, trainWays) > Allotment.MetaDataset.SUPPORT) {
      throw new InputException(
          "Meta-Dataset's support sets hold at most %s examples, too few for %s ways. Lower the ways."
              .formatted(Allotment.MetaDataset.SUPPORT, Math.max(ways, trainWays)));
    }
  }

  /** Turns characters in every split, and warns nobody. */
  @SuppressWarnings("checkstyle:ParameterNumber") // The record's own components.
  public Sampling(
      int ways,
      int trainWays,
      Examples training,
      Examples testing,
      long seed,
      long splitSeed,
      long poolSize,
      Uneven uneven) {
    this(
        ways,
        trainWays,
        training,
        testing,
        seed,
        splitSeed,
        poolSize,
        Set.of(),
        uneven,
        unheard -> {});
  }

  private static void requireRange(String option, int fewest, int most) {
    if (fewest > most) {
      throw new InputException(
          "%s would range from %s up to %s. Give the builder the most, and Uneven the fewest."
              .formatted(option, fewest, most));
    }
  }

  /** The examples that a task takes from each of its classes. */
  public record Examples(int shots, int queries) {
    /** Returns these numbers, but for those that are given. */
    public Examples unless(@Nullable Integer otherShots, @Nullable Integer otherQueries) {
      return new Examples(
          Objects.requireNonNullElse(otherShots, shots),
          Objects.requireNonNullElse(otherQueries, queries));
    }
  }

  /** Deals the classes into splits, and asks for no examples. */
  public static Sampling none(long splitSeed) {
    Examples none = new Examples(0, 0);
    return new Sampling(2, 2, none, none, 0, splitSeed, 0, Uneven.NONE);
  }

  int ways(Split split) {
    return split == Split.TRAIN ? trainWays : ways;
  }

  int fewestWays(Split split) {
    return uneven.variation().ways().below(ways(split), split == Split.TRAIN);
  }

  Allotment allotment(Split split) {
    Variation variation = uneven.variation();
    Examples counts = examples(split);
    return variation.metaDataset()
        ? new Allotment.MetaDataset()
        : new Allotment.Asked(
            variation.shots().below(counts.shots(), split != Split.TRAIN),
            counts.shots(),
            counts.queries(),
            variation.dirichlet());
  }

  /** Refuses uneven tasks of data that is not drawn from class by class. */
  public void requireEven() {
    if (!uneven.equals(Uneven.NONE)) {
      throw new InputException(
          "Uneven tasks are drawn from classes of examples, and this data has none to draw from."
              + " Give one number for --ways and for --shots, and leave out --sampler,"
              + " --dirichlet-queries and --within-parent.");
    }
  }

  /** Returns the shots and queries of a split's tasks. */
  public Examples examples(Split split) {
    return split == Split.TRAIN ? training : testing;
  }

  /** Refuses tasks with nothing to tell apart. It needs no data, so it comes before a download. */
  public void requireClassification() {
    if (ways < 2) {
      throw new InputException(
          "--ways is " + ways + ", but must be at least 2: a task needs classes to tell apart.");
    }
  }

  /** Returns the size of a pool of training tasks, or refuses it. */
  public static long checkedPoolSize(long numTasks) {
    if (numTasks < 0) {
      throw new InputException(
          "--num-tasks is " + numTasks + ". Give the size of the pool, or 0 for fresh tasks.");
    }
    return numTasks;
  }
}
