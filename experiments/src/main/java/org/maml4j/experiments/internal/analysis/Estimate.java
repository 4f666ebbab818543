package org.maml4j.experiments.internal.analysis;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.scores.Student;

/**
 * A mean, or a difference of means, with the half-width of its 95 % interval. Either is NaN where
 * the data cannot give it.
 */
public record Estimate(double mean, double ci95) {
  static final Estimate NONE = new Estimate(Double.NaN, Double.NaN);

  /** Student's interval. */
  public static Estimate of(double... sample) {
    return new Estimate(
        StatUtils.mean(sample), Student.halfWidth(meanVariance(sample), sample.length - 1));
  }

  /** The mean of {@code to} less that of {@code from}, with Welch's interval. */
  static Estimate welch(double[] from, double[] to) {
    double a = meanVariance(from);
    double b = meanVariance(to);
    double freedom = (a + b) * (a + b) / (a * a / (from.length - 1) + b * b / (to.length - 1));
    return new Estimate(
        StatUtils.mean(to) - StatUtils.mean(from), Student.halfWidth(a + b, freedom));
  }

  private static double meanVariance(double[] sample) {
    return sample.length < 2 ? Double.NaN : StatUtils.variance(sample) / sample.length;
  }

  boolean exists() {
    return Double.isFinite(mean);
  }

  Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("mean", exists() ? mean : null);
    json.put("ci95", Double.isFinite(ci95) ? ci95 : null);
    return json;
  }
}
