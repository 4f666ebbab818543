package org.maml4j.experiments.internal.analysis;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.maml4j.tasksets.Split;

/**
 * How much higher a group's figure is than the baseline's.
 *
 * @param method "welch", "paired", "unpaired" or "none"
 * @param note what the interval covers, or why there is none
 */
record Difference(Estimate estimate, String method, String note) {
  private static final String ONE_SEED = " It leaves out training variance: that needs more seeds.";

  static Difference overSeeds(SeedGroup from, SeedGroup to, Split split) {
    if (from.diverged() + to.diverged() > 0) {
      return new Difference(Estimate.NONE, "none", "A run diverged, so there is no difference.");
    }
    Estimate estimate = Estimate.welch(from.figures(split), to.figures(split));
    return from.size() == 1 || to.size() == 1
        ? new Difference(estimate, "none", "No interval: each side needs two seeds or more.")
        : new Difference(
            estimate,
            "welch",
            "Welch's 95 %% interval over %s and %s seeds.".formatted(to.size(), from.size()));
  }

  /** Takes each task's figure. Task numbers mean the same on both sides, as far as both go. */
  static Difference paired(double[] from, double[] to) {
    int shared = Math.min(from.length, to.length);
    double[] gains = finite(IntStream.range(0, shared).mapToDouble(i -> to[i] - from[i]).toArray());
    return new Difference(
        Estimate.of(gains),
        "paired",
        "Paired 95 %% interval over the same %s tasks%s.%s"
            .formatted(gains.length, without(shared - gains.length), ONE_SEED));
  }

  static Difference unpaired(double[] from, double[] to) {
    double[] a = finite(from);
    double[] b = finite(to);
    return new Difference(
        Estimate.welch(a, b),
        "unpaired",
        "Unpaired, because the tasks differ: Welch's 95 %% interval over %s and %s tasks%s.%s"
            .formatted(
                b.length,
                a.length,
                without(from.length + to.length - a.length - b.length),
                ONE_SEED));
  }

  private static double[] finite(double[] values) {
    return DoubleStream.of(values).filter(Double::isFinite).toArray();
  }

  private static String without(int lost) {
    return lost == 0 ? "" : ", without " + lost + " where a loss is not finite";
  }
}
