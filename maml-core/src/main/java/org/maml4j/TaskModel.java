package org.maml4j;

import ai.djl.ndarray.NDArray;

/** What an {@link Algorithm} has made of a support set. It lasts as long as its episode. */
@FunctionalInterface
public interface TaskModel {
  /** Returns logits or predicted values, {@code [example, output]}. */
  NDArray outputs(PlainArray queries);
}
