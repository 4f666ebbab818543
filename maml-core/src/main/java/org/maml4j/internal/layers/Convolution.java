package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.convolutional.Conv2d;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;

/** A convolution with a square kernel and a padding of size / 2. The bias starts at zero. */
public record Convolution(
    String name,
    int inputs,
    int outputs,
    int size,
    int stride,
    boolean biased,
    Initializer initializer)
    implements Operation {
  /** Checks the sizes. */
  public Convolution {
    Require.positive("The number of inputs of " + name, inputs);
    Require.positive("The number of outputs of " + name, outputs);
    Require.positive("The kernel size of " + name, size);
    Require.positive("The stride of " + name, stride);
  }

  /** Returns a convolution of the same sizes. */
  public Convolution with(int stride, boolean biased, Initializer initializer) {
    return new Convolution(name, inputs, outputs, size, stride, biased, initializer);
  }

  /** Returns the name of the kernel, which is {@code [outputs, inputs, size, size]}. */
  public String weight() {
    return name + ".weight";
  }

  /** Returns the name of the bias, if there is one. */
  public String bias() {
    return name + ".bias";
  }

  @Override
  public List<Declaration> parameters() {
    Declaration kernel =
        new Declaration(weight(), new Shape(outputs, inputs, size, size), initializer);
    return biased
        ? List.of(kernel, new Declaration(bias(), new Shape(outputs), Initializer.constant(0)))
        : List.of(kernel);
  }

  @Override
  public Shape output(Shape input) {
    require(
        input.dimension() == 3 && input.head() == inputs, "(" + inputs + ", height, width)", input);
    int lost = size % 2;
    return new Shape(
        outputs, (input.get(1) - lost) / stride + 1, (input.get(2) - lost) / stride + 1);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    NDArray bias = biased ? parameters.get(bias()) : null;
    Shape padding = new Shape(size / 2, size / 2);
    return Conv2d.conv2d(x, parameters.get(weight()), bias, new Shape(stride, stride), padding)
        .head();
  }
}
