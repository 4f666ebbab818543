package org.maml4j.tasksets.internal.sampling;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Uneven;

/**
 * How tasks are drawn.
 *
 * @param testing holds for validation too
 * @param upright whether training tasks go without quarter turns
 * @param poolSize how many different training tasks there are; 0 for no limit
 */
public record Sampling(
    int ways,
    int trainWays,
    Examples training,
    Examples testing,
    long seed,
    long splitSeed,
    long poolSize,
    boolean upright,
    Uneven uneven) {

  /** The examples that a task takes from each of its classes. */
  public record Examples(int shots, int queries) {
    /** Returns these numbers, but for those that are given. */
    public Examples unless(@Nullable Integer otherShots, @Nullable Integer otherQueries) {
      return new Examples(
          Objects.requireNonNullElse(otherShots, shots),
          Objects.requireNonNullElse(otherQueries, queries));
    }

    int total() {
      return shots + queries;
    }
  }

  /** Deals the classes into splits, and asks for no examples. */
  public static Sampling none(long splitSeed) {
    Examples none = new Examples(0, 0);
    return new Sampling(2, 2, none, none, 0, splitSeed, 0, false, Uneven.NONE);
  }

  int ways(Split split) {
    return split == Split.TRAIN ? trainWays : ways;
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
