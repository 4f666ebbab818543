package org.maml4j.internal.episodes;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;

/**
 * A method for whole micro-batches, as functions of an explicit state. It keeps nothing between
 * calls, and is called from many threads. Tensors that it returns belong to the manager of the
 * state it was given.
 */
public interface BatchAlgorithm {
  /** Returns the initial state: the network's parameters, and any of the algorithm's own. */
  Map<String, PlainArray> init(long seed);

  /** Names the parts of the state that the outer optimizer leaves alone. */
  Set<String> frozen();

  /**
   * Names those of the {@link #frozen} parts that are running means, for which {@link #step} gives
   * what it observed in place of a gradient.
   */
  default Set<String> averaged() {
    return Set.of();
  }

  /** Returns the meta-gradient, summed over a micro-batch. */
  Update step(Parameters state, MicroBatch batch);

  /**
   * Adapts to each task's support set and judges its queries.
   *
   * @return for each task, the final outcome; with {@code everyStep}, preceded by those after 0, 1,
   *     … inner steps
   */
  List<List<Outcome>> evaluate(Parameters state, MicroBatch batch, boolean everyStep);

  /**
   * Adapts to one support set as in testing, but always inductively. The result outlives the state,
   * and the caller closes it.
   *
   * @param labels int64, from 0; there may be fewer classes than in training, and of unequal sizes
   */
  Classifier adapt(Parameters state, PlainArray supportX, PlainArray labels);
}
