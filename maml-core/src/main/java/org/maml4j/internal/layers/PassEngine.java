package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;

/** Runs built-in layers forward, backward and along a tangent, without a graph. */
public interface PassEngine {

  /** Tells whether it runs this call. */
  boolean takes(LayerCall call);

  /** Runs the layers, and tells the norms' observers. The pass keeps what it needs of the call. */
  Forward forward(LayerCall call);

  /**
   * One run of the layers f. It has at most one {@code backward}, and after that any number of
   * pairs of {@code tangent} and {@code tangentBackward}. Gradients and directions are one vector
   * over the call's inputs, in PyTorch's order. No result has a history.
   */
  interface Forward extends AutoCloseable {
    /** Returns about how much of Java's heap it holds. */
    long bytes();

    /** Returns the outputs. */
    NDArray output(NDManager owner);

    /**
     * Returns {@code Jᵀ d}.
     *
     * @param last whether nothing follows
     */
    NDArray backward(NDManager owner, NDArray d, boolean last);

    /** Returns {@code J v}. */
    NDArray tangent(NDManager owner, NDArray v);

    /** Returns {@code ∂²(d · f) v + Jᵀ e}. */
    NDArray tangentBackward(NDManager owner, NDArray e);

    @Override
    void close();
  }
}
