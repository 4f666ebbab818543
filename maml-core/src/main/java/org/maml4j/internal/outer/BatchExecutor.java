package org.maml4j.internal.outer;

import java.util.List;
import java.util.function.LongFunction;
import org.maml4j.Task;
import org.maml4j.internal.batches.Outcome;

/**
 * Whoever computes micro-batches: threads, or a cluster. Every executor cuts a range as the {@link
 * Plan} says and adds as {@link PairwiseSum} does, so all give the same bits.
 */
public interface BatchExecutor extends AutoCloseable {
  /**
   * What some training tasks add up to.
   *
   * @param outcomes one for each task, in order
   * @param samplingNanos the time spent drawing the tasks, by all workers together
   */
  record Sum(MetaState.Gradient gradient, List<Outcome> outcomes, long samplingNanos) {}

  /** Returns how many micro-batches it can work on at once. */
  int size();

  /** Sums the tasks' meta-gradients . The caller closes the gradient. */
  Sum sum(MetaState state, LongFunction<Task> tasks, TaskRange range);

  /**
   * Tests on the tasks.
   *
   * @return for each task, the final outcome; with {@code everyStep}, preceded by those after 0, 1,
   *     … inner steps
   */
  List<List<Outcome>> evaluate(
      MetaState state, LongFunction<Task> tasks, TaskRange range, boolean everyStep);

  @Override
  void close();
}
