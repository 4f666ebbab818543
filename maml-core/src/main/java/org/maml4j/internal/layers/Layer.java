package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;

/** One stage of a built-in network, as autograd runs it. */
public interface Layer {
  /** A parameter that a layer needs. */
  record Declaration(String name, Shape shape, Initializer initializer) {}

  /** Returns the layer's parameters. */
  default List<Declaration> parameters() {
    return List.of();
  }

  /** Returns a new tensor, owned by the manager of {@code x}. */
  NDArray forward(Parameters parameters, NDArray x, Context context);
}
