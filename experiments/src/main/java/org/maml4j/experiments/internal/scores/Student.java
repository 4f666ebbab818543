package org.maml4j.experiments.internal.scores;

import org.apache.commons.math3.distribution.TDistribution;

/** Student's 95 % interval. */
public final class Student {
  private Student() {}

  /** Returns the half-width for an estimate of this variance; NaN where the data cannot give it. */
  public static double halfWidth(double variance, double freedom) {
    if (variance == 0) {
      return 0;
    }
    // No generator, because nothing is sampled.
    return Double.isFinite(variance) && Double.isFinite(freedom)
        ? Math.sqrt(variance)
            * new TDistribution(null, freedom, 1e-12).inverseCumulativeProbability(0.975)
        : Double.NaN;
  }
}
