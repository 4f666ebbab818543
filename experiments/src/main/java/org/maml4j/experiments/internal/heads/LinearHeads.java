package org.maml4j.experiments.internal.heads;

import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;

/**
 * Linear classifiers of features of length 1 (Tian et al., 2020). The bias is the weight of a
 * constant feature, so λ/2 ‖W‖² penalises it too.
 */
final class LinearHeads {
  /** By this many powers of e the distance from the minimum's value is sure to shrink. */
  private static final int DECAY = 50;

  private LinearHeads() {}

  /** Minimises the summed cross-entropy and the penalty, by Nesterov's method. */
  static double[][] logistic(FeatureTask given, HeadSettings settings) {
    FeatureTask task = given.map(Rows::unit).map(Rows::withOnes);
    double lambda = settings.lambda();
    // An example has ‖z‖² = 2, and the cross-entropy's curvature in the logits is at most ½.
    double curvature = task.support().length + lambda;
    double root = Math.sqrt(curvature / lambda);
    double momentum = (root - 1) / (root + 1);
    int width = task.support()[0].length;
    double[][] weights = new double[task.ways()][width];
    double[][] ahead = new double[task.ways()][width];
    for (int step = 0; step < DECAY * root; step++) {
      double[][] p = Rows.softmax(Rows.products(task.support(), ahead));
      double[][] errors = Rows.make(p.length, task.ways(), (i, k) -> p[i][k] - task.labels()[i][k]);
      double[][] gradient = Rows.weighted(errors, task.support());
      for (int k = 0; k < weights.length; k++) {
        for (int j = 0; j < width; j++) {
          double next = ahead[k][j] - (gradient[k][j] + lambda * ahead[k][j]) / curvature;
          ahead[k][j] = next + momentum * (next - weights[k][j]);
          weights[k][j] = next;
        }
      }
    }
    return Rows.products(task.queries(), weights);
  }

  /** Minimises half the summed squared error and the penalty: W = Zᵀ(ZZᵀ + λI)⁻¹Y. */
  static double[][] ridge(FeatureTask given, HeadSettings settings) {
    FeatureTask task = given.map(Rows::unit).map(Rows::withOnes);
    double[][] gram = Rows.products(task.support(), task.support());
    for (int i = 0; i < gram.length; i++) {
      gram[i][i] += settings.lambda();
    }
    RealMatrix dual =
        new LUDecomposition(MatrixUtils.createRealMatrix(gram))
            .getSolver()
            .solve(MatrixUtils.createRealMatrix(task.labels()));
    return Rows.products(task.queries(), Rows.weighted(dual.getData(), task.support()));
  }
}
