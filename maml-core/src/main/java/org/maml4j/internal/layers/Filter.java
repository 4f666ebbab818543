package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.convolutional.Conv2d;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;

/** A convolution without bias that keeps the height and the width. The size is odd. */
public record Filter(String name, int inputs, int outputs, int size) implements Layer {
  @Override
  public List<Declaration> parameters() {
    Shape kernel = new Shape(outputs, inputs, size, size);
    return List.of(new Declaration(name + ".weight", kernel, Initializer.kaimingFanOut()));
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    Shape padding = new Shape(size / 2, size / 2);
    return Conv2d.conv2d(x, parameters.get(name + ".weight"), null, new Shape(1, 1), padding)
        .head();
  }
}
