package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import java.util.Locale;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Script;

/** The layers that have no parameters. */
public enum Fixed implements Layer {
  /** {@code max(x, 0)}. */
  RELU,
  /** {@code max(x, 0.1 x)}. */
  LEAKY_RELU,
  /** The largest of each 2 × 2 block; an odd last row or column is dropped. */
  MAX_POOL,
  /** The mean over height and width. */
  SPATIAL_MEAN,
  /** Each example as one row. */
  FLATTEN;

  private static final Script SCRIPT =
      Script.of(
          """
          def relu(x: Tensor) -> Tensor:
            return torch.relu(x)

          def leaky_relu(x: Tensor) -> Tensor:
            return torch.leaky_relu(x, 0.1)

          def max_pool(x: Tensor) -> Tensor:
            return torch.max_pool2d(x, [2, 2])

          def spatial_mean(x: Tensor) -> Tensor:
            return torch.mean(x, [2, 3])

          def flatten(x: Tensor) -> Tensor:
            return torch.flatten(x, 1)
          """);

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return SCRIPT.call(x.getManager(), name().toLowerCase(Locale.ROOT), x).head();
  }
}
