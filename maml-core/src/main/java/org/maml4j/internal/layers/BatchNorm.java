package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.function.BiFunction;
import org.maml4j.Context.Normalizer;
import org.maml4j.internal.torch.Script;

/** The ways to normalise {@code [example, channel, …]}, which differ in whose statistics count. */
public final class BatchNorm {
  private static final Script SCRIPT =
      Script.of(
          """
          def by_batch(x: Tensor, scale: Tensor, shift: Tensor, eps: float) -> Tensor:
            return torch.batch_norm(x, scale, shift, None, None, True, 0.0, eps, True)

          def by_rows(x: Tensor, scale: Tensor, shift: Tensor, eps: float, rows: int) -> Tensor:
            z = x.reshape([x.size(0), x.size(1), -1])
            variance, mean = torch.var_mean(z[:rows], [0, 2], False, True)
            gain = scale.unsqueeze(1) * torch.rsqrt(variance + eps)
            return ((z - mean) * gain + shift.unsqueeze(1)).view_as(x)

          def moments(x: Tensor) -> List[Tensor]:
            variance, mean = torch.var_mean(x.reshape([x.size(0), x.size(1), -1]), [0, 2], False, True)
            return [mean, variance]

          def by_moments(x: Tensor, scale: Tensor, shift: Tensor, eps: float, given: List[Tensor]) -> Tensor:
            z = x.reshape([x.size(0), x.size(1), -1])
            gain = scale.unsqueeze(1) * torch.rsqrt(given[1] + eps)
            return ((z - given[0]) * gain + shift.unsqueeze(1)).reshape_as(x)

          def by_given(x: Tensor, scale: Tensor, shift: Tensor, eps: float,
                       moments: List[Tensor]) -> Tensor:
            return torch.batch_norm(x, scale, shift, moments[0], moments[1], False, 0.0, eps, True)

          def measured(x: Tensor, scale: Tensor, shift: Tensor, eps: float) -> List[Tensor]:
            mean = torch.zeros_like(scale)
            variance = torch.zeros_like(scale)
            y = torch.batch_norm(x, scale, shift, mean, variance, True, 1.0, eps, True)
            # One value has no unbiased variance.
            return [y, mean, variance if x.numel() > x.size(1) else torch.ones_like(mean)]
          """);

  /** By the batch's own statistics. */
  public static final NormRule BY_BATCH = (layer, step, values) -> NormSource.BATCH;

  private BatchNorm() {}

  /** Hears of a batch's statistics. */
  public interface Observer {
    /** Takes the mean and the unbiased variance of each channel, which are closed afterwards. */
    void observe(String layer, int step, NDList moments);
  }

  /** Returns each channel's mean and biased variance, through which the gradient flows. */
  static NDList moments(NDManager owner, NDArray x) {
    return SCRIPT.call(owner, "moments", x);
  }

  /** By another batch's {@link #moments}. */
  static NDArray byMoments(
      NDArray x, NDArray scale, NDArray shift, double epsilon, NDList moments) {
    return SCRIPT.call(x.getManager(), "by_moments", x, scale, shift, epsilon, moments).head();
  }

  /** By a constant mean and variance for each layer and step. */
  public static NormRule byGiven(BiFunction<String, Integer, NDList> moments) {
    return (layer, step, values) -> new NormSource(0, moments.apply(layer, step), null);
  }

  /** By a source. The gradient flows through the statistics of leading examples too. */
  static Normalizer by(NormSource source) {
    return (layer, step, x, scale, shift, epsilon) -> {
      NDManager owner = x.getManager();
      boolean byBatch = source.given() == null && source.rows() == 0;
      if (source.observer() != null) {
        NDList result = SCRIPT.call(owner, "measured", x, scale, shift, epsilon);
        try (NDList moments = result.subNDList(1)) {
          source.observer().observe(layer, step, moments);
        }
        if (byBatch) {
          return result.head();
        }
        result.head().close();
      }
      if (source.given() != null) {
        return SCRIPT.call(owner, "by_given", x, scale, shift, epsilon, source.given()).head();
      }
      return byBatch
          ? SCRIPT.call(owner, "by_batch", x, scale, shift, epsilon).head()
          : SCRIPT.call(owner, "by_rows", x, scale, shift, epsilon, source.rows()).head();
    };
  }
}
