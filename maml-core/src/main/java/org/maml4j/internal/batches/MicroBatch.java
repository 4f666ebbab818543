package org.maml4j.internal.batches;

import java.util.List;
import org.maml4j.Context;
import org.maml4j.Task;
import org.maml4j.internal.Seeds;

/**
 * Consecutive tasks of one meta-batch.
 *
 * @param seed the run's
 * @param iteration how many meta-steps came before
 * @param first the number of the first task
 */
public record MicroBatch(long seed, long iteration, long first, List<Task> tasks) {
  /** Returns the training context of a task here, which does not depend on how tasks are cut up. */
  public Context context(int index) {
    return Context.training(key(index)).inIteration(iteration);
  }

  /** Returns the random key of a task here. */
  public long key(int index) {
    return Seeds.generator(seed, "context", first + index).nextLong();
  }
}
