package org.maml4j;

import ai.djl.ndarray.NDArray;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;

/** An episode of meta-training, whose queries an {@link Algorithm} may learn from too. */
public interface TrainingEpisode extends Episode {
  /** Returns the whole task. */
  Task task();

  /** Returns how many meta-steps came before. */
  long iteration();

  /** Returns a seed of this task, for random choices that must repeat. */
  long seed();

  /** Returns the numbers 0 … {@code count} − 1, in an order that follows from the seed alone. */
  default int[] permutation(int count) {
    Require.positive("The length of a permutation", count);
    return new PermutationSampler(Seeds.generator(seed(), "order"), count, count).sample();
  }

  /**
   * Returns {@link #loss} with the run's label smoothing. The last call gives the task's loss and
   * accuracy in the log, so there must be one.
   */
  NDArray metaLoss(NDArray outputs, PlainArray targets);

  /** Returns a model's {@link #metaLoss} on the queries. */
  default NDArray queryLoss(TaskModel model) {
    return metaLoss(model.outputs(task().queryX()), task().queryY());
  }

  /** Differentiates a loss by the network's meta-parameters and the algorithm's own. */
  Parameters metaGradient(NDArray loss);
}
