package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;

/**
 * Batch normalisation, with the statistics that the context chooses. The initializer is the
 * scale's.
 */
public record Norm(String name, int channels, double epsilon, Initializer initializer)
    implements Operation {
  /** Checks the numbers. */
  public Norm {
    Require.positive("The number of channels of " + name, channels);
    if (!(epsilon > 0 && Double.isFinite(epsilon))) {
      throw new InputException(
          "The epsilon of %s must be above 0, but is %s.".formatted(name, epsilon));
    }
  }

  /** Returns the name of the scale, γ. */
  public String scale() {
    return name + ".weight";
  }

  /** Returns the name of the shift, β. */
  public String shift() {
    return name + ".bias";
  }

  @Override
  public List<Declaration> parameters() {
    return List.of(
        new Declaration(scale(), new Shape(channels), initializer),
        new Declaration(shift(), new Shape(channels), Initializer.constant(0)));
  }

  @Override
  public Shape output(Shape input) {
    require(!input.isScalar() && input.head() == channels, channels + " channels", input);
    return input;
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return context.normalize(name, x, parameters.get(scale()), parameters.get(shift()), epsilon);
  }
}
