package org.maml4j.kernels.internal;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link VectorTiles} for a left factor that is mostly zeros, as drawings are. The columns in which
 * all five rows are zero add nothing, so leaving them out changes no bit.
 */
@SuppressWarnings("checkstyle:MethodLength")
final class SparseTiles {
  private static final int ROWS = VectorTiles.ROWS;
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private SparseTiles() {}

  static void multiply(MatrixProduct p) {
    int wide = LANES == 16 ? p.columns / 64 * 64 : 0;
    for (int row = 0; row < p.rows; row += ROWS) {
      int entries = list(p, row);
      for (int column = 0; column < wide; column += 4 * LANES) {
        wide(p, row, column, entries);
      }
      for (int column = wide; column < p.columns; column += 2 * LANES) {
        narrow(p, row, column, entries);
      }
    }
  }

  /**
   * Lists the other columns: five values, then where the right factor's row starts, as the bits of
   * a float. Returns the list's length.
   */
  private static int list(MatrixProduct p, int row) {
    float[] a = p.left.values;
    float[] list = p.nonZero;
    int down = p.transposed ? 1 : p.left.stride;
    int along = p.transposed ? p.left.stride : 1;
    int last = p.rows - row - 1;
    int row1 = Math.min(1, last) * down;
    int row2 = Math.min(2, last) * down;
    int row3 = Math.min(3, last) * down;
    int row4 = Math.min(4, last) * down;
    int n = 0;
    for (int k = 0, i = p.left.at + row * down; k < p.depth; k++, i += along) {
      int any =
          copy(a[i], list, n)
              | copy(a[i + row1], list, n + 1)
              | copy(a[i + row2], list, n + 2)
              | copy(a[i + row3], list, n + 3)
              | copy(a[i + row4], list, n + 4);
      list[n + ROWS] = Float.intBitsToFloat(p.right.at + k * p.right.stride);
      // No branch, since it could not be predicted.
      n += ((any | -any) >> 31) & (ROWS + 1);
    }
    return n;
  }

  private static int copy(float value, float[] to, int at) {
    to[at] = value;
    return Float.floatToRawIntBits(value);
  }

  /** Four vectors of columns. */
  static void wide(MatrixProduct p, int row, int column, int entries) {
    float[] a = p.nonZero;
    float[] b = p.right.values;
    int rows = p.rows - row;
    FloatVector zero = FloatVector.zero(SPECIES);
    FloatVector c00 = zero;
    FloatVector c01 = zero;
    FloatVector c02 = zero;
    FloatVector c03 = zero;
    FloatVector c10 = zero;
    FloatVector c11 = zero;
    FloatVector c12 = zero;
    FloatVector c13 = zero;
    FloatVector c20 = zero;
    FloatVector c21 = zero;
    FloatVector c22 = zero;
    FloatVector c23 = zero;
    FloatVector c30 = zero;
    FloatVector c31 = zero;
    FloatVector c32 = zero;
    FloatVector c33 = zero;
    FloatVector c40 = zero;
    FloatVector c41 = zero;
    FloatVector c42 = zero;
    FloatVector c43 = zero;
    for (int i = 0; i < entries; i += ROWS + 1) {
      int j = Float.floatToRawIntBits(a[i + ROWS]) + column;
      FloatVector b0 = FloatVector.fromArray(SPECIES, b, j);
      FloatVector b1 = FloatVector.fromArray(SPECIES, b, j + LANES);
      FloatVector b2 = FloatVector.fromArray(SPECIES, b, j + 2 * LANES);
      FloatVector b3 = FloatVector.fromArray(SPECIES, b, j + 3 * LANES);
      FloatVector x = FloatVector.broadcast(SPECIES, a[i]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      c03 = x.fma(b3, c03);
      x = FloatVector.broadcast(SPECIES, a[i + 1]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      c13 = x.fma(b3, c13);
      x = FloatVector.broadcast(SPECIES, a[i + 2]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);
      c23 = x.fma(b3, c23);
      x = FloatVector.broadcast(SPECIES, a[i + 3]);
      c30 = x.fma(b0, c30);
      c31 = x.fma(b1, c31);
      c32 = x.fma(b2, c32);
      c33 = x.fma(b3, c33);
      x = FloatVector.broadcast(SPECIES, a[i + 4]);
      c40 = x.fma(b0, c40);
      c41 = x.fma(b1, c41);
      c42 = x.fma(b2, c42);
      c43 = x.fma(b3, c43);
    }
    float[] base = p.base.values;
    float[] c = p.result.values;
    int from = base == MatrixProduct.ZERO ? 0 : p.base.at + row * p.base.stride + column;
    int to = p.result.at + row * p.result.stride + column;
    c00.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
    c01.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    c02.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
    c03.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    if (rows > 1) {
      from += p.base.stride;
      to += p.result.stride;
      c10.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c11.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c12.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c13.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 2) {
      from += p.base.stride;
      to += p.result.stride;
      c20.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c21.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c22.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c23.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 3) {
      from += p.base.stride;
      to += p.result.stride;
      c30.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c31.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c32.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c33.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 4) {
      from += p.base.stride;
      to += p.result.stride;
      c40.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c41.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c42.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c43.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
  }

  /** Two vectors of columns. */
  static void narrow(MatrixProduct p, int row, int column, int entries) {
    float[] a = p.nonZero;
    float[] b = p.right.values;
    int rows = p.rows - row;
    FloatVector zero = FloatVector.zero(SPECIES);
    FloatVector c00 = zero;
    FloatVector c01 = zero;
    FloatVector c10 = zero;
    FloatVector c11 = zero;
    FloatVector c20 = zero;
    FloatVector c21 = zero;
    FloatVector c30 = zero;
    FloatVector c31 = zero;
    FloatVector c40 = zero;
    FloatVector c41 = zero;
    for (int i = 0; i < entries; i += ROWS + 1) {
      int j = Float.floatToRawIntBits(a[i + ROWS]) + column;
      FloatVector b0 = FloatVector.fromArray(SPECIES, b, j);
      FloatVector b1 = FloatVector.fromArray(SPECIES, b, j + LANES);
      FloatVector x = FloatVector.broadcast(SPECIES, a[i]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      x = FloatVector.broadcast(SPECIES, a[i + 1]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      x = FloatVector.broadcast(SPECIES, a[i + 2]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      x = FloatVector.broadcast(SPECIES, a[i + 3]);
      c30 = x.fma(b0, c30);
      c31 = x.fma(b1, c31);
      x = FloatVector.broadcast(SPECIES, a[i + 4]);
      c40 = x.fma(b0, c40);
      c41 = x.fma(b1, c41);
    }
    float[] base = p.base.values;
    float[] c = p.result.values;
    int from = base == MatrixProduct.ZERO ? 0 : p.base.at + row * p.base.stride + column;
    int to = p.result.at + row * p.result.stride + column;
    c00.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
    c01.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    if (rows > 1) {
      from += p.base.stride;
      to += p.result.stride;
      c10.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c11.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 2) {
      from += p.base.stride;
      to += p.result.stride;
      c20.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c21.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 3) {
      from += p.base.stride;
      to += p.result.stride;
      c30.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c31.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 4) {
      from += p.base.stride;
      to += p.result.stride;
      c40.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c41.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
  }
}
