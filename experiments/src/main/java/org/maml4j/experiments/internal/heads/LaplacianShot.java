package org.maml4j.experiments.internal.heads;

import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * LaplacianShot (Ziko et al., 2020): SimpleShot, after which each query's logits gain λ times the
 * probabilities of the two nearest other queries, again and again.
 */
final class LaplacianShot {
  private static final int NEIGHBOURS = 2;

  private LaplacianShot() {}

  static double[][] logits(FeatureTask given, HeadSettings settings) {
    FeatureTask task = given.map(Rows::unit);
    double[][] own = task.nearestMean();
    double[][] closeness = Rows.closeness(task.queries(), task.queries());
    // 1 where the row's query is a neighbour of the column's.
    double[][] links = new double[own.length][own.length];
    for (int query = 0; query < own.length; query++) {
      int i = query;
      IntStream.range(0, own.length)
          .filter(j -> j != i)
          .boxed()
          .sorted(Comparator.comparingDouble(j -> -closeness[i][j]))
          .limit(NEIGHBOURS)
          .forEach(j -> links[j][i] = 1);
    }
    double[][] logits = own;
    for (int step = 0; step < settings.steps(); step++) {
      double[][] votes = Rows.weighted(links, Rows.softmax(logits));
      logits =
          Rows.make(own.length, task.ways(), (i, k) -> own[i][k] + settings.lambda() * votes[i][k]);
    }
    return logits;
  }
}
