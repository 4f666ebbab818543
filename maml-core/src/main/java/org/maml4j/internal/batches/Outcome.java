package org.maml4j.internal.batches;

import org.maml4j.PlainArray;
import org.maml4j.internal.Targets;

/**
 * How a task's queries went.
 *
 * @param loss the mean over the queries
 * @param outputs logits or predicted values, {@code [example, output]}
 */
public record Outcome(double loss, PlainArray outputs, PlainArray targets) {
  /**
   * Returns the outcome of rollouts, which have no targets. Its loss is minus their mean return.
   */
  public static Outcome ofReturn(double mean) {
    return new Outcome(
        -mean, PlainArray.of(new double[] {mean}, 1, 1), PlainArray.of(new double[0], 0));
  }

  /** Tells whether it is one of rollouts. */
  public boolean isReturn() {
    return targets.shape().size() == 0;
  }

  /** Tells classification from regression, which has no accuracy. */
  public boolean hasLabels() {
    return Targets.areLabels(targets);
  }

  /**
   * Returns the share of queries whose label is among the {@code k} highest logits. Ties go to the
   * lower label, and a query with a logit that is NaN counts as wrong.
   */
  public double accuracy(int k) {
    double[] logits = outputs.toDoubles();
    long[] labels = targets.toLongs();
    int ways = logits.length / labels.length;
    int right = 0;
    for (int i = 0; i < labels.length; i++) {
      double own = logits[i * ways + (int) labels[i]];
      int ahead = 0;
      for (int way = 0; way < ways; way++) {
        double other = logits[i * ways + way];
        if (Double.isNaN(other)) {
          ahead += k;
        } else if (other > own || (other == own && way < labels[i])) {
          ahead++;
        }
      }
      right += ahead < k ? 1 : 0;
    }
    return (double) right / labels.length;
  }
}
