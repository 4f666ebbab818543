package org.maml4j.experiments;

import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.maml4j.internal.algorithms.Outcome;

/**
 * Means over tasks, after adaptation. Each interval is the half-width of Student's 95 % interval,
 * covers only the sampling of tasks, and is NaN for a single task.
 */
public final class Score {
  private final SummaryStatistics accuracy;
  private final SummaryStatistics loss;
  private final long tasks;

  private Score(Tally tally) {
    this.accuracy = tally.accuracy.copy();
    this.loss = tally.loss.copy();
    this.tasks = tally.tasks;
  }

  /** Returns the share of queries that were classified rightly; NaN for regression. */
  public double accuracy() {
    return accuracy.getMean();
  }

  /** Returns the interval of the accuracy. */
  public double ci95() {
    return interval(accuracy);
  }

  /** Returns the query loss, over the tasks where it is finite. */
  public double loss() {
    return loss.getMean();
  }

  /** Returns the interval of the loss. */
  public double lossCi95() {
    return interval(loss);
  }

  /** Returns the number of tasks. */
  public long tasks() {
    return tasks;
  }

  /** Returns the number of tasks whose loss was not finite. */
  public long nonFinite() {
    return tasks - loss.getN();
  }

  /** Prefers accuracy, then fewer tasks that blew up, then a low loss. */
  boolean beats(Score other) {
    return Comparator.comparingDouble(Score::accuracy)
            .reversed()
            .thenComparingLong(Score::nonFinite)
            .thenComparingDouble(Score::loss)
            .compare(this, other)
        < 0;
  }

  private static double interval(SummaryStatistics sample) {
    double n = (double) sample.getN();
    if (n < 2) {
      return Double.NaN;
    }
    // No generator, because nothing is sampled.
    double t = new TDistribution(null, n - 1, 1e-12).inverseCumulativeProbability(0.975);
    return t * sample.getStandardDeviation() / Math.sqrt(n);
  }

  /** Returns the score as a person reads it, such as {@code accuracy 94.10 +- 0.35 %, …}. */
  @Override
  public String toString() {
    String losses = "loss " + plusMinus("%.4f", loss(), lossCi95());
    return accuracy.getN() == 0
        ? losses
        : "accuracy " + plusMinus("%.2f", 100 * accuracy(), 100 * ci95()) + " %, " + losses;
  }

  private static String plusMinus(String format, double mean, double interval) {
    return String.format(Locale.ROOT, format, mean)
        + (Double.isNaN(interval) ? "" : " +- " + String.format(Locale.ROOT, format, interval));
  }

  /** Adds up tasks in constant memory. */
  static final class Tally {
    private final SummaryStatistics accuracy = new SummaryStatistics();
    private final SummaryStatistics loss = new SummaryStatistics();
    private long tasks;

    void add(Outcome outcome) {
      tasks++;
      if (outcome.hasLabels()) {
        accuracy.addValue(outcome.accuracy(1));
      }
      if (Double.isFinite(outcome.loss())) {
        loss.addValue(outcome.loss());
      }
    }

    long tasks() {
      return tasks;
    }

    Score score() {
      return new Score(this);
    }
  }
}
