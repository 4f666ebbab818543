package org.maml4j.rl.internal;

import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.spec.Hyperparameter;

/**
 * How a policy adapts to a task.
 *
 * @param fullSteps how many steps take the whole rate; the rest take {@code laterRate} times that
 */
public record TrialSettings(
    int steps, double rate, int fullSteps, double laterRate, double discount, double lambda) {
  /** The discount of rewards. */
  public static final Hyperparameter<Double> DISCOUNT =
      share(
          "discount",
          0.99,
          "The discount of rewards in the advantages. Returns are reported without it.");

  /** GAE's λ. */
  public static final Hyperparameter<Double> LAMBDA =
      share(
          "gae-lambda", 1.0, "Below 1, advantages trust the baseline more and later rewards less.");

  private static Hyperparameter<Double> share(String name, double usual, String help) {
    return Hyperparameter.of(name, usual, help)
        .where("a number from 0 to 1", x -> x >= 0 && x <= 1);
  }

  /** Reads a run's options. */
  public static TrialSettings of(
      InnerSettings inner, int trainedSteps, double laterRate, Hyperparameter.Values run) {
    return new TrialSettings(
        inner.steps(),
        inner.adaptation().optimizer().rate(),
        Math.max(1, trainedSteps),
        laterRate,
        run.get(DISCOUNT),
        run.get(LAMBDA));
  }

  double rate(int step) {
    return step < fullSteps ? rate : rate * laterRate;
  }
}
