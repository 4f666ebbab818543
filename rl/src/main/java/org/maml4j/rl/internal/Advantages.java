package org.maml4j.rl.internal;

import java.util.Arrays;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Generalised advantages (Schulman et al., 2016) over the linear baseline of Duan et al. (2016),
 * which is fitted on the batch itself.
 */
public final class Advantages {
  private static final double RIDGE = 1e-5;

  private Advantages() {}

  /** Returns each step's advantage, standardised within the batch. */
  public static double[] of(Recordings batch, double discount, double lambda) {
    int[] starts = batch.starts();
    double[] values = baseline(batch, starts, toGo(batch.rewards(), starts, discount));
    double[] surprises = new double[batch.steps()];
    for (int t = 0; t < surprises.length; t++) {
      double next = continues(starts, t) ? values[t + 1] : 0;
      surprises[t] = batch.rewards()[t] + discount * next - values[t];
    }
    double[] advantages = toGo(surprises, starts, discount * lambda);
    double mean = StatUtils.mean(advantages);
    double deviation = Math.sqrt(StatUtils.populationVariance(advantages, mean)) + 1e-8;
    Arrays.setAll(advantages, t -> (advantages[t] - mean) / deviation);
    return advantages;
  }

  private static boolean continues(int[] starts, int t) {
    return t + 1 < starts.length && starts[t + 1] == starts[t];
  }

  private static double[] toGo(double[] terms, int[] starts, double decay) {
    double[] sums = new double[terms.length];
    for (int t = terms.length - 1; t >= 0; t--) {
      sums[t] = terms[t] + (continues(starts, t) ? decay * sums[t + 1] : 0);
    }
    return sums;
  }

  /** A ridge regression on o, o², u, u², u³ and 1, where o is clipped to ±10 and u = t / 100. */
  private static double[] baseline(Recordings batch, int[] starts, double[] returns) {
    int size = batch.observations().length / batch.steps();
    int width = 2 * size + 4;
    double[][] rows = new double[batch.steps()][width];
    double[][] gram = new double[width][width];
    double[] moments = new double[width];
    for (int t = 0; t < rows.length; t++) {
      double[] row = rows[t];
      for (int i = 0; i < size; i++) {
        row[i] = Math.max(-10, Math.min(10, batch.observations()[t * size + i]));
        row[size + i] = row[i] * row[i];
      }
      double u = (t - starts[t]) / 100.0;
      System.arraycopy(new double[] {u, u * u, u * u * u, 1}, 0, row, 2 * size, 4);
      for (int i = 0; i < width; i++) {
        moments[i] += row[i] * returns[t];
        for (int j = 0; j < width; j++) {
          gram[i][j] += row[i] * row[j];
        }
      }
    }
    for (int i = 0; i < width; i++) {
      gram[i][i] += RIDGE;
    }
    double[] fitted =
        new LUDecomposition(MatrixUtils.createRealMatrix(gram), 0)
            .getSolver()
            .solve(new ArrayRealVector(moments))
            .toArray();
    return MatrixUtils.createRealMatrix(rows).operate(fitted);
  }
}
