package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.Map;

/** One layer for a group of tasks. It holds their adapted weights, and their part of {@code v}. */
interface FusedLayer {
  /** Runs the layer. The pass leaves {@code x} open, and its tensors belong to the owner. */
  Pass forward(NDManager owner, NDArray x, Phase phase);

  /** Adds {@code v}, summed over the tasks, under each parameter's name. Absent means zero. */
  default void collect(NDManager owner, Map<String, NDArray> gradient) {}
}
