package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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

  /** Returns the simple layers that this one consists of. */
  default Stream<Layer> parts() {
    return Stream.of(this);
  }

  /** Returns this layer with each of its {@link #parts} changed. */
  default Layer replacing(UnaryOperator<Layer> change) {
    return change.apply(this);
  }

  /** Returns a new tensor, owned by the manager of {@code x}. */
  NDArray forward(Parameters parameters, NDArray x, Context context);

  /** Runs one or more layers in turn. */
  static NDArray chain(List<Layer> layers, Parameters parameters, NDArray x, Context context) {
    NDArray current = layers.get(0).forward(parameters, x, context);
    for (Layer layer : layers.subList(1, layers.size())) {
      // The graph keeps those activations that it needs.
      try (NDArray previous = current) {
        current = layer.forward(parameters, previous, context);
      }
    }
    return current;
  }
}
