package org.maml4j.kernels.internal;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Five rows of a product, held in registers while it is summed. The code is written out because a
 * vector in an array, or one passed to a method that is not inlined, is put on the heap. So is one
 * that is carried through nested loops, which is why a call takes one run.
 */
@SuppressWarnings("checkstyle:MethodLength")
final class VectorTiles {
  static final int ROWS = 5;

  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private VectorTiles() {}

  /** Four vectors of columns, which takes 32 registers. */
  static void wide(MatrixProduct p, int row, int column, int run) {
    float[] a = p.left.values;
    float[] b = p.right.values;
    int rows = p.rows - row;
    int down = p.transposed ? 1 : p.left.stride;
    int along = p.transposed ? p.left.stride : 1;
    // A row past the last one repeats it, and is not stored.
    int row1 = Math.min(1, rows - 1) * down;
    int row2 = Math.min(2, rows - 1) * down;
    int row3 = Math.min(3, rows - 1) * down;
    int row4 = Math.min(4, rows - 1) * down;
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
    int i = p.left.at + run * p.left.step + row * down;
    int j = p.right.at + run * p.right.step + column;
    for (int k = p.depth; k > 0; k--, i += along, j += p.right.stride) {
      FloatVector b0 = FloatVector.fromArray(SPECIES, b, j);
      FloatVector b1 = FloatVector.fromArray(SPECIES, b, j + LANES);
      FloatVector b2 = FloatVector.fromArray(SPECIES, b, j + 2 * LANES);
      FloatVector b3 = FloatVector.fromArray(SPECIES, b, j + 3 * LANES);
      FloatVector x = FloatVector.broadcast(SPECIES, a[i]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      c02 = x.fma(b2, c02);
      c03 = x.fma(b3, c03);
      x = FloatVector.broadcast(SPECIES, a[i + row1]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      c12 = x.fma(b2, c12);
      c13 = x.fma(b3, c13);
      x = FloatVector.broadcast(SPECIES, a[i + row2]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      c22 = x.fma(b2, c22);
      c23 = x.fma(b3, c23);
      x = FloatVector.broadcast(SPECIES, a[i + row3]);
      c30 = x.fma(b0, c30);
      c31 = x.fma(b1, c31);
      c32 = x.fma(b2, c32);
      c33 = x.fma(b3, c33);
      x = FloatVector.broadcast(SPECIES, a[i + row4]);
      c40 = x.fma(b0, c40);
      c41 = x.fma(b1, c41);
      c42 = x.fma(b2, c42);
      c43 = x.fma(b3, c43);
    }
    MatrixProduct.Operand start = run == 0 ? p.base : p.result;
    float[] base = start.values;
    float[] c = p.result.values;
    int from = base == MatrixProduct.ZERO ? 0 : start.at + row * start.stride + column;
    int to = p.result.at + row * p.result.stride + column;
    c00.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
    c01.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    c02.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
    c03.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    if (rows > 1) {
      from += start.stride;
      to += p.result.stride;
      c10.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c11.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c12.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c13.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 2) {
      from += start.stride;
      to += p.result.stride;
      c20.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c21.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c22.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c23.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 3) {
      from += start.stride;
      to += p.result.stride;
      c30.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c31.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c32.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c33.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
    if (rows > 4) {
      from += start.stride;
      to += p.result.stride;
      c40.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c41.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
      c42.add(FloatVector.fromArray(SPECIES, base, from + 2 * LANES)).intoArray(c, to + 2 * LANES);
      c43.add(FloatVector.fromArray(SPECIES, base, from + 3 * LANES)).intoArray(c, to + 3 * LANES);
    }
  }

  /** Two vectors of columns. */
  static void narrow(MatrixProduct p, int row, int column, int run) {
    float[] a = p.left.values;
    float[] b = p.right.values;
    int rows = p.rows - row;
    // A row past the last one repeats it, and is not stored.
    int row1 = Math.min(1, rows - 1) * p.left.stride;
    int row2 = Math.min(2, rows - 1) * p.left.stride;
    int row3 = Math.min(3, rows - 1) * p.left.stride;
    int row4 = Math.min(4, rows - 1) * p.left.stride;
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
    int i = p.left.at + run * p.left.step + row * p.left.stride;
    int j = p.right.at + run * p.right.step + column;
    for (int end = i + p.depth; i < end; i++, j += p.right.stride) {
      FloatVector b0 = FloatVector.fromArray(SPECIES, b, j);
      FloatVector b1 = FloatVector.fromArray(SPECIES, b, j + LANES);
      FloatVector x = FloatVector.broadcast(SPECIES, a[i]);
      c00 = x.fma(b0, c00);
      c01 = x.fma(b1, c01);
      x = FloatVector.broadcast(SPECIES, a[i + row1]);
      c10 = x.fma(b0, c10);
      c11 = x.fma(b1, c11);
      x = FloatVector.broadcast(SPECIES, a[i + row2]);
      c20 = x.fma(b0, c20);
      c21 = x.fma(b1, c21);
      x = FloatVector.broadcast(SPECIES, a[i + row3]);
      c30 = x.fma(b0, c30);
      c31 = x.fma(b1, c31);
      x = FloatVector.broadcast(SPECIES, a[i + row4]);
      c40 = x.fma(b0, c40);
      c41 = x.fma(b1, c41);
    }
    MatrixProduct.Operand start = run == 0 ? p.base : p.result;
    float[] base = start.values;
    float[] c = p.result.values;
    int from = base == MatrixProduct.ZERO ? 0 : start.at + row * start.stride + column;
    int to = p.result.at + row * p.result.stride + column;
    c00.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
    c01.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    if (rows > 1) {
      from += start.stride;
      to += p.result.stride;
      c10.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c11.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 2) {
      from += start.stride;
      to += p.result.stride;
      c20.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c21.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 3) {
      from += start.stride;
      to += p.result.stride;
      c30.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c31.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 4) {
      from += start.stride;
      to += p.result.stride;
      c40.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c41.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
  }

  /** Two vectors of columns, where the left factor's rows lie side by side. */
  static void transposed(MatrixProduct p, int row, int column, int run) {
    float[] a = p.left.values;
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
    int i = p.left.at + run * p.left.step + row;
    int j = p.right.at + run * p.right.step + column;
    for (int k = p.depth; k > 0; k--, i += p.left.stride, j += p.right.stride) {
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
    MatrixProduct.Operand start = run == 0 ? p.base : p.result;
    float[] base = start.values;
    float[] c = p.result.values;
    int from = base == MatrixProduct.ZERO ? 0 : start.at + row * start.stride + column;
    int to = p.result.at + row * p.result.stride + column;
    c00.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
    c01.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    if (rows > 1) {
      from += start.stride;
      to += p.result.stride;
      c10.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c11.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 2) {
      from += start.stride;
      to += p.result.stride;
      c20.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c21.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 3) {
      from += start.stride;
      to += p.result.stride;
      c30.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c31.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
    if (rows > 4) {
      from += start.stride;
      to += p.result.stride;
      c40.add(FloatVector.fromArray(SPECIES, base, from)).intoArray(c, to);
      c41.add(FloatVector.fromArray(SPECIES, base, from + LANES)).intoArray(c, to + LANES);
    }
  }
}
