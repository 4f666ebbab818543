package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/**
 * MAML with TRPO as the outer step (Finn et al., 2017; Schulman et al., 2015): the natural
 * gradient, as far as the adapted policies stay within a mean KL divergence of those that played.
 * The Fisher products are exact, where the authors take finite differences.
 */
public record MamlTrpo(double limit) implements PolicyMethod {
  private static final Hyperparameter<Double> LIMIT =
      Hyperparameter.of(
              "max-kl", 0.01, "The most that an outer step may change the adapted policies.")
          .where("above 0", x -> x > 0)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      PolicyMethod.spec("maml-trpo", run -> new MamlTrpo(run.get(LIMIT)))
          .with(Trait.OWN_STEP)
          .option(LIMIT);

  private static final int CONJUGATE_STEPS = 10;
  private static final double DAMPING = 1e-5;
  private static final int TRIES = 15;
  private static final double SHRINKING = 0.8;

  @Override
  public NDArray innerLoss(Likelihood batch) {
    return batch.policyGradientLoss();
  }

  @Override
  public boolean hasPlainInnerLoss() {
    return true;
  }

  @Override
  public void update(PolicyBatch tasks) {
    RealVector start = new ArrayRealVector(tasks.weights());
    RealVector step = naturalStep(tasks);
    double before = tasks.check().loss();
    for (int i = 0; i < TRIES; i++) {
      tasks.moveTo(start.subtract(step).toArray());
      PolicyBatch.Check check = tasks.check();
      if (check.loss() < before && check.divergence() <= limit) {
        return;
      }
      step.mapMultiplyToSelf(SHRINKING);
    }
    tasks.moveTo(start.toArray());
  }

  /** Solves Fx = g by conjugate gradients, and scales x so that ½ xᵀFx is the limit. */
  private RealVector naturalStep(PolicyBatch tasks) {
    RealVector gradient = new ArrayRealVector(tasks.gradient());
    RealVector x = new ArrayRealVector(gradient.getDimension());
    RealVector rest = gradient;
    RealVector direction = gradient;
    double left = rest.dotProduct(rest);
    for (int i = 0; i < CONJUGATE_STEPS && left > 1e-10; i++) {
      RealVector curved =
          new ArrayRealVector(tasks.fisherProduct(direction.toArray()))
              .combine(1, DAMPING, direction);
      double length = left / direction.dotProduct(curved);
      x = x.combine(1, length, direction);
      rest = rest.combine(1, -length, curved);
      double next = rest.dotProduct(rest);
      direction = rest.combine(1, next / left, direction);
      left = next;
    }
    // Fx is the gradient less the rest, which saves a product.
    return x.mapMultiply(Math.sqrt(2 * limit / (x.dotProduct(gradient.subtract(rest)) + 1e-8)));
  }
}
