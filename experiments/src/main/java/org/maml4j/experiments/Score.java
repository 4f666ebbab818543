package org.maml4j.experiments;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.maml4j.experiments.internal.scores.Means;

/**
 * Means over tasks, after adaptation. Each interval is the half-width of Student's 95 % interval,
 * covers only the sampling of tasks, and is NaN for a single task.
 */
public final class Score {
  private final Means means;

  /**
   * Wraps the figures.
   *
   * @hidden only runs make one
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
  public Score(Means means) {
    this.means = means;
  }

  /** Returns the share of queries that were classified rightly; NaN for regression. */
  public double accuracy() {
    return means.figure("accuracy");
  }

  /** Returns the interval of the accuracy. */
  public double ci95() {
    return means.figure("ci95");
  }

  /** Returns the query loss, over the tasks where it is finite; of rollouts, minus their return. */
  public double loss() {
    return means.figure("loss");
  }

  /** Returns the interval of the loss. */
  public double lossCi95() {
    return means.figure("loss_ci95");
  }

  /** Returns the number of tasks. */
  public long tasks() {
    return means.json().path("tasks").asLong();
  }

  /** Returns the number of tasks whose loss was not finite. */
  public long nonFinite() {
    return means.json().path("non_finite").asLong();
  }

  /**
   * Returns every figure by its name in {@code history.jsonl}: those above, {@code top3} and {@code
   * top5} where there are more ways than that, each {@link Metric}, and for training tasks {@code
   * lr}, {@code grad_norm}, {@code data_ms} and {@code step_ms}.
   */
  public Map<String, Double> figures() {
    Map<String, Double> all = new LinkedHashMap<>();
    means.json().forEachEntry((name, value) -> all.put(name, Means.number(value)));
    return all;
  }

  /**
   * Returns the score on the same tasks when no query can see another. A test or an evaluation has
   * one if it is transductive.
   */
  public Optional<Score> inductive() {
    return means.inductive().map(Score::new);
  }

  /** Returns the accuracy of guessing, in a test or an evaluation of classes; else NaN. */
  public double chance() {
    return Means.number(means.about().path(Means.BASELINES).path("chance"));
  }

  /** Returns the accuracy of the nearest class mean of the raw inputs, where there is a chance. */
  public double nearestMean() {
    return Means.number(means.about().path(Means.BASELINES).path("nearest_mean"));
  }

  /**
   * Returns the figures with what is known beside them.
   *
   * @hidden only runs read it
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
  public Means means() {
    return means;
  }

  /** Returns the score as a person reads it, such as {@code accuracy 94.10 +- 0.35 %, …}. */
  @Override
  public String toString() {
    if (means.hasReturn()) {
      return "return " + plusMinus("%.3f", -loss(), lossCi95());
    }
    // A regression's loss has the target's units, which may be small.
    boolean tiny = Double.isNaN(accuracy()) && loss() > 0 && loss() < 1e-3;
    String losses =
        "loss " + plusMinus(loss() < 1e6 && !tiny ? "%.4f" : "%.2e", loss(), lossCi95());
    return Double.isNaN(accuracy())
        ? losses
        : "accuracy " + plusMinus("%.2f", 100 * accuracy(), 100 * ci95()) + " %, " + losses;
  }

  private static String plusMinus(String format, double mean, double interval) {
    return String.format(Locale.ROOT, format, mean)
        + (Double.isNaN(interval) ? "" : " +- " + String.format(Locale.ROOT, format, interval));
  }
}
