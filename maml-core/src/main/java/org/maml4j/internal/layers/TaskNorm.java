package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.Map;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.torch.Script;

/**
 * A network under TaskNorm (Bronskill et al., 2020). Each norm blends the support set's moments
 * with the example's own, by α = sigmoid(a n + b) for n support examples; a and b are learned from
 * 0.
 *
 * @param usualExamples stands for n where a pass has constant statistics in place of a support set
 */
public record TaskNorm(Network network, long usualExamples) implements Wrapper {
  /** Starts the name of each norm's pair of a and b. */
  public static final String PREFIX = "task-norm/";

  private static final Script SCRIPT =
      Script.of(
          """
          def blended(x: Tensor, scale: Tensor, shift: Tensor, eps: float, support: List[Tensor],
                      blend: Tensor, examples: int) -> Tensor:
            z = x.reshape([x.size(0), x.size(1), -1])
            own_variance, own_mean = torch.var_mean(z, [2], False, True)
            alpha = torch.sigmoid(blend[0] * examples + blend[1])
            gap = support[0].reshape([-1, 1]) - own_mean
            variance = (alpha * support[1].reshape([-1, 1]) + (1 - alpha) * own_variance
                        + alpha * (1 - alpha) * gap * gap)
            gain = scale.unsqueeze(1) * torch.rsqrt(variance + eps)
            return ((z - own_mean - alpha * gap) * gain + shift.unsqueeze(1)).reshape_as(x)

          def leading(x: Tensor, rows: int) -> Tensor:
            return x[:rows]
          """);

  /** Tells whether a network is one, or wraps one. */
  public static boolean isIn(Network network) {
    return network instanceof TaskNorm
        || (network instanceof Wrapper wrapper && isIn(wrapper.network()));
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>(network.init(seed));
    network.norms().forEach(name -> values.put(PREFIX + name, PlainArray.filled(0, new Shape(2))));
    return values;
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return network.body(parameters, x, blending(parameters, x, context));
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return network.head(parameters, features, blending(parameters, features, context));
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return network.forward(parameters, x, blending(parameters, x, context));
  }

  private Context blending(Parameters parameters, NDArray input, Context context) {
    // Any other normalizer only measures shapes, for InductivePass.
    if (!(context.normalizer() instanceof NormRule rule)) {
      return context;
    }
    long examples = input.getShape().head();
    return context.with(
        (layer, step, x, scale, shift, epsilon) -> {
          if (x.getShape().head() != examples) {
            throw new InputException(
                "--norm task needs a row for each example, but the network reshapes its batch before the norm %s. Use --norm inductive."
                    .formatted(layer));
          }
          NormSource source = rule.source(layer, step, x.getShape());
          if (source.observer() != null) {
            BatchNorm.by(NormSource.BATCH.heardBy(source.observer()))
                .normalize(layer, step, x, scale, shift, epsilon)
                .close();
          }
          NDManager owner = x.getManager();
          long rows = source.rows() > 0 ? source.rows() : examples;
          NDList given = source.given();
          NDList support =
              given != null
                  ? given
                  : BatchNorm.moments(owner, SCRIPT.call(owner, "leading", x, rows).head());
          NDArray blend = parameters.get(PREFIX + layer);
          long n = given != null ? usualExamples : rows;
          return SCRIPT.call(owner, "blended", x, scale, shift, epsilon, support, blend, n).head();
        });
  }
}
