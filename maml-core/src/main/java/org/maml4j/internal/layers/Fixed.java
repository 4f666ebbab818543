package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.Locale;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Script;

/** The layers that have no parameters. */
public enum Fixed implements Operation {
  /** {@code max(x, 0)}. */
  RELU,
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

          def max_pool(x: Tensor) -> Tensor:
            return torch.max_pool2d(x, [2, 2])

          def spatial_mean(x: Tensor) -> Tensor:
            return torch.mean(x, [2, 3])

          def flatten(x: Tensor) -> Tensor:
            return torch.flatten(x, 1) if x.dim() > 1 else x.unsqueeze(1)
          """);

  @Override
  public Shape output(Shape input) {
    boolean image = input.dimension() == 3;
    return switch (this) {
      case RELU -> input;
      case FLATTEN -> new Shape(input.size());
      case SPATIAL_MEAN -> {
        require(image, "(channels, height, width)", input);
        yield new Shape(input.head());
      }
      case MAX_POOL -> {
        require(image && input.get(1) > 1 && input.get(2) > 1, "images of 2 x 2 or more", input);
        yield new Shape(input.head(), input.get(1) / 2, input.get(2) / 2);
      }
    };
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return SCRIPT.call(x.getManager(), name().toLowerCase(Locale.ROOT), x).head();
  }
}
