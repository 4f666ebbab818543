package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import java.util.List;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;

/**
 * ProMP (Rothfuss et al., 2019): likelihood ratios inside, and outside several steps on PPO's
 * clipped loss, with a penalty for moving the policies that played before adapting.
 */
public record Promp(int epochs, double clip, double penalty) implements PolicyMethod {
  private static final Hyperparameter<Integer> EPOCHS =
      Hyperparameter.of("ppo-steps", 5, "The optimizer's steps on each meta-batch.")
          .where("1 or more", x -> x >= 1)
          .trainingOnly();
  private static final Hyperparameter<Double> CLIP =
      Hyperparameter.of("ppo-clip", 0.3, "How far from 1 a likelihood ratio still earns.")
          .where("above 0", x -> x > 0)
          .trainingOnly();
  private static final Hyperparameter<Double> PENALTY =
      Hyperparameter.of("kl-penalty", 0.0005, "Weighs the divergence before adapting.")
          .where("0 or more", x -> x >= 0)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      PolicyMethod.spec("promp", run -> new Promp(run.get(EPOCHS), run.get(CLIP), run.get(PENALTY)))
          .option(EPOCHS)
          .option(CLIP)
          .option(PENALTY)
          .prefer("meta-lr", 0.001);

  @Override
  public NDArray innerLoss(Likelihood batch) {
    return batch.ratioLoss();
  }

  @Override
  public NDArray outerLoss(List<Likelihood> batches) {
    int steps = batches.size() - 1;
    NDArray ratio = batches.get(steps).ratio();
    NDArray advantages = batches.get(steps).advantages();
    NDArray clipped = ratio.clip(1 - clip, 1 + clip).mul(advantages);
    NDArray loss = ratio.mul(advantages).minimum(clipped).mean().neg();
    for (Likelihood before : batches.subList(0, steps)) {
      loss = loss.add(before.divergence().mul(penalty / steps));
    }
    return loss;
  }

  @Override
  public void update(PolicyBatch tasks) {
    for (int epoch = 0; epoch < epochs; epoch++) {
      tasks.descend();
    }
  }
}
