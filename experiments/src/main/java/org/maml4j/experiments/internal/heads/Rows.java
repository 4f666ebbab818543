package org.maml4j.experiments.internal.heads;

import java.util.Arrays;
import java.util.stream.Stream;
import org.maml4j.PlainArray;
import org.maml4j.internal.Softmax;

/**
 * Arithmetic on {@code [row][column]} in float64, in a fixed order, so that it repeats anywhere.
 */
final class Rows {
  private Rows() {}

  static double[][] of(PlainArray matrix) {
    double[] values = matrix.toDoubles();
    int width = (int) matrix.shape().tail();
    return make(values.length / width, width, (i, j) -> values[i * width + j]);
  }

  static PlainArray toPlain(double[][] rows) {
    return PlainArray.of(
        Stream.of(rows).flatMapToDouble(Arrays::stream).toArray(), rows.length, rows[0].length);
  }

  /** An element, by its row and column. */
  interface Element {
    double at(int row, int column);
  }

  static double[][] make(int rows, int columns, Element element) {
    double[][] made = new double[rows][columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        made[i][j] = element.at(i, j);
      }
    }
    return made;
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /** Returns A Bᵀ. */
  static double[][] products(double[][] a, double[][] b) {
    return make(a.length, b.length, (i, j) -> dot(a[i], b[j]));
  }

  /** Returns Aᵀ B: for each column of the weights, the weighted sum of the rows. */
  static double[][] weighted(double[][] weights, double[][] rows) {
    double[][] sums = new double[weights[0].length][rows[0].length];
    for (int i = 0; i < rows.length; i++) {
      for (int k = 0; k < sums.length; k++) {
        for (int j = 0; j < rows[i].length; j++) {
          sums[k][j] += weights[i][k] * rows[i][j];
        }
      }
    }
    return sums;
  }

  /** Returns −‖a − b‖² for each pair of rows. */
  static double[][] closeness(double[][] a, double[][] b) {
    return make(
        a.length,
        b.length,
        (i, j) -> {
          double sum = 0;
          for (int f = 0; f < a[i].length; f++) {
            sum -= (a[i][f] - b[j][f]) * (a[i][f] - b[j][f]);
          }
          return sum;
        });
  }

  /** Scales each row to length 1. A row of zeros stays. */
  static double[][] unit(double[][] rows) {
    double[] lengths = Stream.of(rows).mapToDouble(row -> Math.sqrt(dot(row, row))).toArray();
    return make(rows.length, rows[0].length, (i, j) -> rows[i][j] / Math.max(lengths[i], 1e-12));
  }

  /** Adds a column of ones, for a bias. */
  static double[][] withOnes(double[][] rows) {
    int width = rows[0].length;
    return make(rows.length, width + 1, (i, j) -> j < width ? rows[i][j] : 1);
  }

  static double[][] softmax(double[][] logits) {
    return Stream.of(logits).map(Softmax::of).toArray(double[][]::new);
  }
}
