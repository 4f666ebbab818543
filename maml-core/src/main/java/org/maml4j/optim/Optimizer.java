package org.maml4j.optim;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import java.util.List;

/**
 * An element-wise update rule over explicit state. It changes nothing in place and autograd can
 * differentiate it, so one optimizer serves the outer loop and the inner one.
 */
public interface Optimizer {
  /** Returns the learning rate. */
  double rate();

  /** Returns the same rule at another learning rate. */
  Optimizer withRate(double rate);

  /** Names the tensors of state that are kept for each weight tensor, as checkpoints store them. */
  List<String> slots();

  /** Returns the state before the first step, in the order of {@link #slots}: zeros by default. */
  default NDList init(NDArray weight) {
    return new NDList(slots().stream().map(slot -> weight.zerosLike()).toList());
  }

  /**
   * Takes a step.
   *
   * @param step 1 for the first
   * @return the new weight, followed by the new state, owned by the weight's manager
   */
  NDList update(NDArray weight, NDArray gradient, NDList state, long step);
}
