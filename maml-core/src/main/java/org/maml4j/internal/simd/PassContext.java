package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.Masking;

/** What a pass's norms and dropout need besides weights. By default it changes nothing. */
interface PassContext {
  /** Norms measure their own statistics, nobody hears of those, and nothing is dropped. */
  PassContext PLAIN = new PassContext() {};

  /**
   * Returns a norm's mean and variance, {@code [2][padded channel]}, unless it measures its own.
   */
  default float @Nullable [] given(String norm) {
    return null;
  }

  /** Tells whether norms are to {@link #observe}. */
  default boolean observes() {
    return false;
  }

  /** Takes the whole batch's mean and unbiased variance, {@code [2][padded channel]}. */
  default void observe(String norm, float[] moments) {}

  /** Returns which values a dropout keeps, in PyTorch's order, unless it does nothing. */
  default Masking.@Nullable Mask mask(Masking layer, Shape batch) {
    return null;
  }
}
