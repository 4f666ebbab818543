package org.maml4j.internal.outer;

import java.util.List;
import org.maml4j.internal.Require;

/**
 * How a meta-batch is cut up and computed. With the choice of inner loop and kernels, this is all
 * that changes a run's rounding; the number of workers does not.
 *
 * @param microBatch the tasks whose gradients one worker sums at a time
 * @param intraOpThreads the threads that each worker's operations use
 */
public record Plan(int microBatch, int intraOpThreads) {

  /** Checks the numbers. */
  public Plan {
    Require.positive("The micro-batch", microBatch);
    Require.positive("The number of intra-op threads", intraOpThreads);
  }

  /**
   * Gives every core equal micro-batches; only cores beyond the tasks become intra-op threads.
   *
   * @param largest the most tasks that gain from being taken together
   */
  public static Plan choose(int metaBatch, int cores, int largest) {
    int perCore = divideUp(metaBatch, cores);
    int microBatch = divideUp(perCore, divideUp(perCore, largest));
    return new Plan(microBatch, Math.max(1, cores / metaBatch));
  }

  /** Returns how many micro-batches hold this many tasks. The last may be smaller. */
  public int microBatches(int tasks) {
    return divideUp(tasks, microBatch);
  }

  /**
   * Cuts tasks into shares for workers that are far away. Each share is a power of two of
   * micro-batches, and so a whole subtree of {@link PairwiseSum}: the pairwise sum of the shares'
   * sums is that of the micro-batches. Shares are as few as can be, while the busiest worker has at
   * most an eighth more to do than it must.
   */
  public List<TaskRange> shares(TaskRange tasks, int workers) {
    int parts = microBatches(tasks.count());
    int least = divideUp(parts, workers);
    long size = 2L * Integer.highestOneBit(least);
    while (size > 1 && size * divideUp(divideUp(parts, size), workers) > least * 1.125) {
      size /= 2;
    }
    return tasks.cut(size * microBatch);
  }

  private static int divideUp(int total, long part) {
    return (int) ((total + part - 1) / part);
  }
}
