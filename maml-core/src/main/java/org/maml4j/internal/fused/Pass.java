package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;

/**
 * One layer's forward pass, with what its derivatives need. The methods are called in this order.
 * Each takes over its argument: it may overwrite, keep or close it.
 *
 * <p>Nothing flows into or out of the data. So the first layer with parameters ignores the argument
 * of {@link #tangent}, and the results of its backward methods mean nothing.
 */
interface Pass {
  NDArray output();

  /** Returns {@code dx}, and uses the parameters' gradient as the {@link Phase} says. */
  NDArray backward(NDArray dy);

  /** Returns the output's tangent, from the input's and from {@code v}. */
  NDArray tangent(NDArray tx);

  /** Returns the tangent of {@code dx}, and subtracts this layer's part of {@code α H v} from v. */
  NDArray tangentBackward(NDArray tdy);
}
