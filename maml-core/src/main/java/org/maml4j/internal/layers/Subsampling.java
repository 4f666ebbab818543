package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.internal.Require;
import org.maml4j.internal.torch.Script;

/**
 * Takes the largest value of a square window at every few pixels, and may add channels of zeros.
 * The window is centred, and what of it lies outside the image is ignored.
 *
 * @param window an odd size; with 1, the pixel itself is taken
 * @param padding the channels of zeros on each side of the input's
 */
public record Subsampling(int window, int stride, int padding) implements Operation {
  private static final Script SCRIPT =
      Script.of(
          """
          def subsample(x: Tensor, window: int, stride: int, padding: int) -> Tensor:
            half = window // 2
            y = torch.max_pool2d(x, [window, window], [stride, stride], [half, half])
            return y if padding == 0 else torch.constant_pad_nd(y, [0, 0, 0, 0, padding, padding])
          """);

  /** Checks the numbers. */
  public Subsampling {
    Require.positive("The stride", stride);
    if (window < 1 || window % 2 == 0) {
      throw new InputException(
          "A pooling window of a given size must be odd, but is %d. maxPool() takes 2 x 2 blocks."
              .formatted(window));
    } else if (padding < 0) {
      throw new InputException("The channels to add must be 0 or more, but are " + padding + ".");
    }
  }

  @Override
  public Shape output(Shape input) {
    require(input.dimension() == 3, "(channels, height, width)", input);
    return new Shape(
        input.head() + 2L * padding,
        (input.get(1) - 1) / stride + 1,
        (input.get(2) - 1) / stride + 1);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return SCRIPT.call(x.getManager(), "subsample", x, window, stride, padding).head();
  }
}
