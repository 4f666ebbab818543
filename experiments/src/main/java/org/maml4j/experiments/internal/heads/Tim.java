package org.maml4j.experiments.internal.heads;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * TIM (Boudiaf et al., 2020). On features of length 1, the logits are −7.5 ‖z − w‖². From the class
 * means, Adam minimises λ × the support set's cross-entropy − H(mean query p) + 0.1 × mean H(query
 * p).
 */
final class Tim {
  private static final double SHARPNESS = 7.5;
  private static final double CONDITIONAL = 0.1;
  private static final double RATE = 1e-4;

  private Tim() {}

  static double[][] logits(FeatureTask given, HeadSettings settings) {
    FeatureTask task = given.map(Rows::unit);
    double[][] w = task.classMeans();
    double[][] all =
        Stream.concat(Stream.of(task.support()), Stream.of(task.queries()))
            .toArray(double[][]::new);
    double[][] first = new double[w.length][w[0].length];
    double[][] second = new double[w.length][w[0].length];
    for (int step = 1; step <= settings.steps(); step++) {
      double[][] slopes = slopes(Rows.softmax(logits(all, w)), task.labels(), settings.lambda());
      double[][] pulls = Rows.weighted(slopes, all);
      double firstShare = 1 - StrictMath.pow(0.9, step);
      double secondShare = 1 - StrictMath.pow(0.999, step);
      for (int k = 0; k < w.length; k++) {
        double total = 0;
        for (double[] slope : slopes) {
          total += slope[k];
        }
        for (int j = 0; j < w[k].length; j++) {
          double gradient = 2 * SHARPNESS * (pulls[k][j] - total * w[k][j]);
          first[k][j] = 0.9 * first[k][j] + 0.1 * gradient;
          second[k][j] = 0.999 * second[k][j] + 0.001 * gradient * gradient;
          w[k][j] -=
              RATE * first[k][j] / firstShare / (Math.sqrt(second[k][j] / secondShare) + 1e-8);
        }
      }
    }
    return logits(task.queries(), w);
  }

  private static double[][] logits(double[][] z, double[][] w) {
    double[][] closeness = Rows.closeness(z, w);
    return Rows.make(z.length, w.length, (i, k) -> SHARPNESS * closeness[i][k]);
  }

  /**
   * Returns the objective's derivative by each logit, for the support set's rows and the queries'.
   */
  private static double[][] slopes(double[][] p, double[][] labels, double lambda) {
    int examples = labels.length;
    int queries = p.length - examples;
    double[] marginal = new double[labels[0].length];
    for (int i = examples; i < p.length; i++) {
      for (int k = 0; k < marginal.length; k++) {
        marginal[k] += p[i][k] / queries;
      }
    }
    Arrays.setAll(marginal, k -> StrictMath.log(marginal[k]));
    double[][] byShare =
        Rows.make(
            queries,
            marginal.length,
            (i, k) -> (marginal[k] - CONDITIONAL * StrictMath.log(p[examples + i][k])) / queries);
    return Rows.make(
        p.length,
        marginal.length,
        (i, k) ->
            i < examples
                ? lambda * (p[i][k] - labels[i][k]) / examples
                : p[i][k] * (byShare[i - examples][k] - Rows.dot(p[i], byShare[i - examples])));
  }
}
