package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;

/** A fully connected layer, {@code x Wᵀ + b}. The bias starts at zero. */
public record Dense(String name, int inputs, int outputs, Initializer initializer)
    implements Operation {
  /** Checks the sizes. */
  public Dense {
    Require.positive("The number of inputs of " + name, inputs);
    Require.positive("The number of outputs of " + name, outputs);
  }

  /** Returns the name of {@code W}, which is {@code [outputs, inputs]}. */
  public String weight() {
    return name + ".weight";
  }

  /** Returns the name of {@code b}. */
  public String bias() {
    return name + ".bias";
  }

  @Override
  public List<Declaration> parameters() {
    return List.of(
        new Declaration(weight(), new Shape(outputs, inputs), initializer),
        new Declaration(bias(), new Shape(outputs), Initializer.constant(0)));
  }

  @Override
  public Shape output(Shape input) {
    require(!input.isScalar() && input.tail() == inputs, inputs + " features", input);
    return input.slice(0, input.dimension() - 1).add(outputs);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return Linear.linear(x, parameters.get(weight()), parameters.get(bias())).head();
  }
}
