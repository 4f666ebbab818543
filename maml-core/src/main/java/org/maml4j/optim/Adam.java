package org.maml4j.optim;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import java.util.List;
import org.maml4j.internal.Require;
import org.maml4j.internal.torch.Script;

/** Adam (Kingma and Ba, 2015) and AdamW (Loshchilov and Hutter, 2019), by PyTorch's formulas. */
public final class Adam implements Optimizer {
  private static final Script SCRIPT =
      Script.of(
          """
          def root(v: Tensor) -> Tensor:
            if not v.requires_grad:
              return torch.sqrt(v)
            # The slope of the root is infinite at 0, and would turn a zero gradient into NaN.
            zero = v == 0.0
            return torch.sqrt(v.masked_fill(zero, 1.0)).masked_fill(zero, 0.0)

          def update(w: Tensor, g: Tensor, state: List[Tensor], step: int, rate: float, beta1: float,
                     beta2: float, eps: float, decay: float, decoupled: bool) -> List[Tensor]:
            if decay != 0.0:
              if decoupled:
                w = w * (1.0 - rate * decay)
              else:
                g = torch.add(g, w, alpha=decay)
            m = torch.lerp(state[0], g, 1.0 - beta1)
            v = (state[1] * beta2).addcmul_(g, g, value=1.0 - beta2)
            correction = (1.0 - beta2 ** step) ** 0.5
            size = rate * correction / (1.0 - beta1 ** step)
            return [torch.addcdiv(w, m, root(v) + eps * correction, value=-size), m, v]
          """);

  private final double rate;
  private final double beta1;
  private final double beta2;
  private final double epsilon;
  private final double decay;
  private final boolean decoupled;

  private Adam(
      double rate, double beta1, double beta2, double epsilon, double decay, boolean decoupled) {
    this.rate = Require.nonNegative("The learning rate", rate);
    this.beta1 = Require.fraction("Adam's first beta", beta1);
    this.beta2 = Require.fraction("Adam's second beta", beta2);
    this.epsilon = Require.nonNegative("Adam's epsilon", epsilon);
    this.decay = Require.nonNegative("Weight decay", decay);
    this.decoupled = decoupled;
  }

  /** Adam with the betas 0.9 and 0.999, an epsilon of 1e-8, and no weight decay. */
  public static Adam of(double rate) {
    return new Adam(rate, 0.9, 0.999, 1e-8, 0, false);
  }

  /** Sets how slowly the means of the gradient and of its square forget. */
  public Adam withBetas(double beta1, double beta2) {
    return new Adam(rate, beta1, beta2, epsilon, decay, decoupled);
  }

  /** Sets what is added to the denominator. */
  public Adam withEpsilon(double epsilon) {
    return new Adam(rate, beta1, beta2, epsilon, decay, decoupled);
  }

  /** Adds this multiple of the weights to the gradient. */
  public Adam withWeightDecay(double decay) {
    return new Adam(rate, beta1, beta2, epsilon, decay, false);
  }

  /** AdamW: shrinks the weights by {@code rate × decay} at each step, apart from the gradient. */
  public Adam withDecoupledWeightDecay(double decay) {
    return new Adam(rate, beta1, beta2, epsilon, decay, true);
  }

  @Override
  public double rate() {
    return rate;
  }

  @Override
  public Adam withRate(double rate) {
    return new Adam(rate, beta1, beta2, epsilon, decay, decoupled);
  }

  @Override
  public List<String> slots() {
    return List.of("exp_avg", "exp_avg_sq");
  }

  @Override
  public NDList update(NDArray weight, NDArray gradient, NDList state, long step) {
    Object[] arguments = {
      weight, gradient, state, step, rate, beta1, beta2, epsilon, decay, decoupled
    };
    return SCRIPT.call(weight.getManager(), "update", arguments);
  }
}
