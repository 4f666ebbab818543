package org.maml4j.kernels.internal;

/** Moves the elements of matrices. */
public final class Matrices {
  private Matrices() {}

  /** Writes the transpose of a dense matrix, with the given distance between the new rows. */
  public static void transpose(
      float[] from, int at, int rows, int columns, float[] to, int toAt, int stride) {
    int row = 0;
    // Eight rows at a time, so that each line of the cache is written in one or two visits.
    for (; row + 8 <= rows; row += 8) {
      int i = at + row * columns;
      for (int end = i + columns, j = toAt + row; i < end; i++, j += stride) {
        to[j] = from[i];
        to[j + 1] = from[i + columns];
        to[j + 2] = from[i + 2 * columns];
        to[j + 3] = from[i + 3 * columns];
        to[j + 4] = from[i + 4 * columns];
        to[j + 5] = from[i + 5 * columns];
        to[j + 6] = from[i + 6 * columns];
        to[j + 7] = from[i + 7 * columns];
      }
    }
    for (; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        to[toAt + column * stride + row] = from[at + row * columns + column];
      }
    }
  }
}
