package org.maml4j.layers;

import org.maml4j.InputException;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;

/** A layer from {@link Layers}. It holds no weights; each method returns a changed copy. */
public final class Layer {
  private final Operation operation;

  Layer(Operation operation) {
    this.operation = operation;
  }

  Operation operation() {
    return operation;
  }

  /** Sets how {@code NAME.weight} starts: a matrix, a kernel or a norm's scale. */
  public Layer withInitializer(Initializer initializer) {
    if (operation instanceof Dense d) {
      return new Layer(new Dense(d.name(), d.inputs(), d.outputs(), initializer));
    } else if (operation instanceof Norm n) {
      return new Layer(new Norm(n.name(), n.channels(), n.epsilon(), initializer));
    }
    Convolution c = as(Convolution.class, "withInitializer needs a layer with weights");
    return new Layer(c.with(c.stride(), c.biased(), initializer));
  }

  /** Sets a convolution's stride, along both height and width. */
  public Layer withStride(int stride) {
    Convolution c = as(Convolution.class, "withStride needs a convolution");
    return new Layer(c.with(stride, c.biased(), c.initializer()));
  }

  /** Leaves out a convolution's bias. */
  public Layer withoutBias() {
    Convolution c = as(Convolution.class, "withoutBias needs a convolution");
    return new Layer(c.with(c.stride(), false, c.initializer()));
  }

  /** Sets what a batch norm adds to the variance. */
  public Layer withEpsilon(double epsilon) {
    Norm n = as(Norm.class, "withEpsilon needs a batch norm");
    return new Layer(new Norm(n.name(), n.channels(), epsilon, n.initializer()));
  }

  <T extends Operation> T as(Class<T> kind, String need) {
    if (!kind.isInstance(operation)) {
      throw new InputException("%s, but got the layer \"%s\".".formatted(need, operation.name()));
    }
    return kind.cast(operation);
  }
}
