package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import java.util.Arrays;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Script;
import org.maml4j.rl.internal.Recordings;

/**
 * How likely a learner finds the actions of some rollouts. Each tensor is differentiable by its
 * weights, and belongs to it. Losses are means over the steps.
 */
public final class Likelihood {
  private static final Script SCRIPT =
      Script.of(
          """
          def categorical(new: Tensor, action: Tensor) -> Tensor:
            return torch.log_softmax(new, 1).gather(1, action.long()).squeeze(1)

          def gaussian(new: Tensor, action: Tensor) -> Tensor:
            mean, log_deviation = new.chunk(2, 1)
            z = (action - mean) * torch.exp(-log_deviation)
            return -(0.5 * z * z + log_deviation + 0.9189385332046727).sum(1)

          def categorical_divergence(old: Tensor, new: Tensor) -> Tensor:
            log_p = torch.log_softmax(old, 1)
            return (torch.exp(log_p) * (log_p - torch.log_softmax(new, 1))).sum(1).mean()

          def gaussian_divergence(old: Tensor, new: Tensor) -> Tensor:
            old_mean, old_log = old.chunk(2, 1)
            mean, log = new.chunk(2, 1)
            z = (old_mean - mean) * torch.exp(-log)
            return (log - old_log + 0.5 * (torch.expm1(2 * (old_log - log)) + z * z)).sum(1).mean()

          def dice(log_p: Tensor, starts: Tensor) -> Tensor:
            change = log_p - torch.detach(log_p)
            total = torch.cumsum(change, 0) - change
            earlier = total - total.index_select(0, starts)
            return torch.exp(earlier + change) - torch.exp(earlier)
          """);

  private final Learner learner;
  private final Recordings played;
  private final String kind;
  private final NDArray distributions;
  private final NDArray actions;
  private final NDArray advantages;
  private final NDArray logProbability;

  Likelihood(Learner learner, Recordings played, double[] advantages) {
    this.learner = learner;
    this.played = played;
    this.kind = played.space().isDiscrete() ? "categorical" : "gaussian";
    this.distributions = learner.forward(played.rows(played.observations()));
    this.actions = learner.tensor(played.rows(played.actions()));
    this.advantages = learner.tensor(PlainArray.of(advantages, advantages.length));
    this.logProbability = call(kind, distributions, actions);
  }

  private NDArray call(String function, NDArray first, NDArray second) {
    return SCRIPT.call(distributions.getManager(), function, first, second).head();
  }

  private NDArray old() {
    return learner.tensor(played.rows(played.distributions()));
  }

  /** Returns log π of each step's action, summed over its dimensions. */
  public NDArray logProbability() {
    return logProbability;
  }

  /** Returns each step's advantage A, a constant. */
  public NDArray advantages() {
    return advantages;
  }

  /** Returns π over the probability with which each action was drawn. */
  public NDArray ratio() {
    return logProbability.sub(call(kind, old(), actions)).exp();
  }

  /** Returns the mean KL divergence from the policy that played to this one. */
  public NDArray divergence() {
    return call(kind + "_divergence", old(), distributions);
  }

  /** Returns −A log π. Its second derivative gives exploration before adapting no credit. */
  public NDArray policyGradientLoss() {
    return loss(logProbability);
  }

  /** Returns −A × {@link #ratio}, which also estimates the return at other weights. */
  public NDArray ratioLoss() {
    return loss(ratio());
  }

  /**
   * Returns −A π / ⊥π, where ⊥ stops the gradient (Rothfuss et al., 2019). Its second derivative
   * has the terms of each step with itself, and so has a bias and a low variance.
   */
  public NDArray lowVarianceLoss() {
    return loss(logProbability.sub(logProbability.stopGradient()).exp());
  }

  /**
   * Returns DiCE (Foerster et al., 2018), written for advantages as Farquhar et al. (2019) do. Its
   * derivatives of every order are unbiased, as far as the advantages are.
   */
  public NDArray diceLoss() {
    long[] starts = Arrays.stream(played.starts()).asLongStream().toArray();
    return loss(call("dice", logProbability, distributions.getManager().create(starts)));
  }

  private NDArray loss(NDArray bySteps) {
    return bySteps.mul(advantages).mean().neg();
  }
}
