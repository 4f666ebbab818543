package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.layers.Initializer;

/** What a built-in layer computes, as autograd runs it. */
public interface Operation {
  /** A parameter that a layer needs. */
  record Declaration(String name, Shape shape, Initializer initializer) {}

  /** Returns what messages call the layer, and what its parameters' names start with. */
  default String name() {
    return getClass().getSimpleName();
  }

  /** Returns the shape of an example after this layer, or refuses one that does not fit. */
  default Shape output(Shape input) {
    return input;
  }

  /** Returns the shape of an example after these layers. */
  static Shape output(List<Operation> layers, Shape input) {
    Shape shape = input;
    for (Operation layer : layers) {
      shape = layer.output(shape);
    }
    return shape;
  }

  /**
   * Shows each simple layer, in the order in which they run, with the shape of an example before
   * it.
   */
  static void visit(List<Operation> layers, Shape input, BiConsumer<Operation, Shape> visitor) {
    Shape shape = input;
    for (Operation layer : layers) {
      if (layer instanceof Residual sum) {
        visit(sum.main(), shape, visitor);
        visit(sum.shortcut(), shape, visitor);
      } else {
        visitor.accept(layer, shape);
      }
      shape = layer.output(shape);
    }
  }

  /** Refuses an input, unless it fits. */
  default void require(boolean fits, String wanted, Shape input) {
    if (!fits) {
      throw new InputException(
          "The layer \"%s\" takes %s, but gets examples of the shape %s. Change it, or what comes before it."
              .formatted(name(), wanted, input));
    }
  }

  /** Returns the layer's parameters. */
  default List<Declaration> parameters() {
    return List.of();
  }

  /** Returns the parameters of these layers, in order. */
  static List<Declaration> parameters(List<Operation> layers) {
    return layers.stream()
        .flatMap(Operation::parts)
        .flatMap(layer -> layer.parameters().stream())
        .toList();
  }

  /** Returns the simple layers that this one consists of. */
  default Stream<Operation> parts() {
    return Stream.of(this);
  }

  /** Returns this layer with each of its {@link #parts} changed. */
  default Operation replacing(UnaryOperator<Operation> change) {
    return change.apply(this);
  }

  /** Returns a new tensor, owned by the manager of {@code x}. */
  NDArray forward(Parameters parameters, NDArray x, Context context);

  /** Runs layers in turn. The result is a new tensor, even if there are none. */
  static NDArray chain(List<Operation> layers, Parameters parameters, NDArray x, Context context) {
    if (layers.isEmpty()) {
      return Tensors.share(x.getManager(), x);
    }
    NDArray current = layers.get(0).forward(parameters, x, context);
    for (Operation layer : layers.subList(1, layers.size())) {
      // The graph keeps those activations that it needs.
      try (NDArray previous = current) {
        current = layer.forward(parameters, previous, context);
      }
    }
    return current;
  }
}
