package org.maml4j.experiments.internal.heads;

import java.util.function.UnaryOperator;
import org.maml4j.PlainArray;
import org.maml4j.internal.Targets;

/** A task's features {@code [example][feature]}, and the support set's one-hot labels. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FeatureTask(double[][] support, double[][] labels, double[][] queries) {
  static FeatureTask of(PlainArray support, PlainArray labels, PlainArray queries) {
    return new FeatureTask(
        Rows.of(support), Rows.of(Targets.oneHot(labels, false)), Rows.of(queries));
  }

  FeatureTask map(UnaryOperator<double[][]> change) {
    return new FeatureTask(change.apply(support), labels, change.apply(queries));
  }

  int ways() {
    return labels[0].length;
  }

  /** Returns {@code [way][feature]}. */
  double[][] classMeans() {
    double[][] sums = Rows.weighted(labels, support);
    double[][] counts = Rows.weighted(labels, Rows.make(labels.length, 1, (i, j) -> 1));
    return Rows.make(ways(), sums[0].length, (k, j) -> sums[k][j] / Math.max(1, counts[k][0]));
  }

  /** Returns minus each query's squared distance from each class's mean. */
  double[][] nearestMean() {
    return Rows.closeness(queries, classMeans());
  }
}
