package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.convolutional.Conv2d;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;

/** A 3 × 3 convolution with a padding of 1. The bias starts at zero. */
public record Convolution(String name, int inputs, int outputs, int stride, Initializer initializer)
    implements Layer {
  /** Returns the name of the kernel, which is {@code [outputs, inputs, 3, 3]}. */
  public String weight() {
    return name + ".weight";
  }

  /** Returns the name of the bias. */
  public String bias() {
    return name + ".bias";
  }

  @Override
  public List<Declaration> parameters() {
    return List.of(
        new Declaration(weight(), new Shape(outputs, inputs, 3, 3), initializer),
        new Declaration(bias(), new Shape(outputs), Initializer.constant(0)));
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    Shape strides = new Shape(stride, stride);
    return Conv2d.conv2d(
            x, parameters.get(weight()), parameters.get(bias()), strides, new Shape(1, 1))
        .head();
  }
}
