package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.Require;
import org.maml4j.internal.torch.Script;

/** {@code max(x, slope × x)}. */
public record LeakyRelu(double slope) implements Operation {
  private static final Script SCRIPT =
      Script.of(
          """
          def leaky_relu(x: Tensor, slope: float) -> Tensor:
            return torch.leaky_relu(x, slope)
          """);

  /** Checks the slope. */
  public LeakyRelu {
    Require.fraction("The slope of a leaky ReLU", slope);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return SCRIPT.call(x.getManager(), "leaky_relu", x, slope).head();
  }
}
