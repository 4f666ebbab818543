package org.maml4j.optim;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Require;
import org.maml4j.internal.torch.Script;

/** Gradient descent with optional momentum and weight decay, by PyTorch's formulas. */
public final class Sgd implements Optimizer {
  private static final Script SCRIPT =
      Script.of(
          """
          def update(w: Tensor, g: Tensor, state: List[Tensor], rate: float, momentum: float,
                     decay: float) -> List[Tensor]:
            if decay != 0.0:
              g = torch.add(g, w, alpha=decay)
            if momentum == 0.0:
              return [torch.add(w, g, alpha=-rate)]
            velocity = torch.add(g, state[0], alpha=momentum)
            return [torch.add(w, velocity, alpha=-rate), velocity]
          """);

  private final double rate;
  private final double momentum;
  private final double decay;

  private Sgd(double rate, double momentum, double decay) {
    this.rate = Require.nonNegative("The learning rate", rate);
    this.momentum = Require.fraction("Momentum", momentum);
    this.decay = Require.nonNegative("Weight decay", decay);
  }

  /** Plain gradient descent. */
  public static Sgd of(double rate) {
    return new Sgd(rate, 0, 0);
  }

  /** Steps along a running sum of gradients, which shrinks by this factor at each step. */
  public Sgd withMomentum(double momentum) {
    return new Sgd(rate, momentum, decay);
  }

  /** Adds this multiple of the weights to the gradient. */
  public Sgd withWeightDecay(double decay) {
    return new Sgd(rate, momentum, decay);
  }

  @Override
  public double rate() {
    return rate;
  }

  @Override
  public Sgd withRate(double rate) {
    return new Sgd(rate, momentum, decay);
  }

  @Override
  public List<String> slots() {
    return momentum == 0 ? List.of() : List.of("momentum_buffer");
  }

  @Override
  public NDList update(NDArray weight, NDArray gradient, NDList state, long step) {
    return SCRIPT.call(
        weight.getManager(), "update", weight, gradient, state, rate, momentum, decay);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sgd that
        && rate == that.rate
        && momentum == that.momentum
        && decay == that.decay;
  }

  @Override
  public int hashCode() {
    return List.of(rate + 0.0, momentum + 0.0, decay + 0.0).hashCode();
  }
}
