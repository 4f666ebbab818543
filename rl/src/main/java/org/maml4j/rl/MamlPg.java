package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import java.util.List;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;

/**
 * MAML with policy gradients in both loops. The inner loss is one whose second derivative gives
 * credit to exploration.
 *
 * @param dice whether that is DiCE, or else the low-variance curvature estimator
 */
public record MamlPg(boolean dice) implements PolicyMethod {
  private static final Hyperparameter<String> ESTIMATOR =
      Hyperparameter.of(
              "estimator",
              "lvc",
              "The inner loss: dice, which is unbiased, or lvc, which varies less.")
          .where("lvc or dice", List.of("lvc", "dice")::contains)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      PolicyMethod.spec("maml-pg", run -> new MamlPg(run.get(ESTIMATOR).equals("dice")))
          .option(ESTIMATOR);

  @Override
  public NDArray innerLoss(Likelihood batch) {
    return dice ? batch.diceLoss() : batch.lowVarianceLoss();
  }
}
