package org.maml4j.kernels.internal;

/**
 * A matrix product, described in a chain of calls and then computed. One serves for any number.
 *
 * <pre>{@code
 * product.of(m, k, n).left(a, 0, k).right(b, 0, n).into(c, 0, n);
 * }</pre>
 *
 * <p>A stride is the distance between the rows of a matrix as it is stored.
 */
public final class MatrixProduct {
  /** The base of a product that has none. It is as long as the widest tile. */
  static final float[] ZERO = new float[2 * Kernels.PANEL];

  /** The floats of a right factor that stay in the second cache beside the other operands. */
  static final int CACHED = 32 * 1024;

  private static final int WIDEST = 1024;

  private final Kernels kernels;

  int rows;
  int depth;
  int columns;
  int runs;
  boolean transposed;
  boolean sparse;

  /** Room for the list of a sparse product. */
  float[] nonZero = {};

  final Operand left = new Operand();
  final Operand right = new Operand();
  final Operand base = new Operand();
  final Operand result = new Operand();

  /** Where a matrix lies, and how far it moves from one run to the next. */
  static final class Operand {
    float[] values = ZERO;
    int at;
    int stride;
    int step;

    private Operand copy() {
      Operand copy = new Operand();
      copy.set(values, at, stride);
      copy.step = step;
      return copy;
    }

    private void set(float[] array, int first, int rowStride) {
      values = array;
      at = first;
      stride = rowStride;
    }
  }

  MatrixProduct(Kernels kernels) {
    this.kernels = kernels;
  }

  /** Starts on {@code [m × k] [k × n]}, where n is a multiple of {@link Kernels#PANEL}. */
  public MatrixProduct of(int m, int k, int n) {
    rows = m;
    depth = k;
    columns = n;
    runs = 1;
    sparse = false;
    base.set(ZERO, 0, 0);
    return this;
  }

  /** Takes the left factor. */
  public MatrixProduct left(float[] values, int at, int stride) {
    transposed = false;
    left.set(values, at, stride);
    return this;
  }

  /**
   * Takes a left factor that is stored as {@code [k × m]}. Four floats past it are read in vain.
   */
  public MatrixProduct leftTransposed(float[] values, int at, int stride) {
    transposed = true;
    left.set(values, at, stride);
    return this;
  }

  /** Takes the right factor. */
  public MatrixProduct right(float[] values, int at, int stride) {
    right.set(values, at, stride);
    return this;
  }

  /** Makes it a sum of several products, whose factors lie at these distances. */
  public MatrixProduct runs(int count, int leftStep, int rightStep) {
    // No run at all is one that adds nothing.
    runs = Math.max(1, count);
    depth = count > 0 ? depth : 0;
    left.step = leftStep;
    right.step = rightStep;
    return this;
  }

  /** Says that most of the left factor is zero, which may then be skipped. It has one run. */
  public MatrixProduct sparse(boolean mostlyZero) {
    sparse = mostlyZero;
    if (sparse && nonZero.length < 6 * depth) {
      nonZero = new float[6 * depth];
    }
    return this;
  }

  /** Adds a matrix or, with a stride of 0, one row to every row. */
  public MatrixProduct plus(float[] values, int at, int stride) {
    base.set(values, at, stride);
    return this;
  }

  /** Computes the result. */
  public void into(float[] values, int at, int stride) {
    result.set(values, at, stride);
    if (sparse || rows <= 5 || (long) runs * depth * columns <= 2 * CACHED) {
      kernels.multiply(this);
    } else {
      inBlocks();
    }
  }

  /** Cuts up a large right factor, so that each block stays in the cache for all rows. */
  private void inBlocks() {
    int allRuns = runs;
    int allDepth = depth;
    int allColumns = columns;
    Operand a = left.copy();
    Operand b = right.copy();
    Operand c = result.copy();
    Operand start = base.copy();
    int width = Math.min(allColumns, WIDEST);
    int height = rowsInCache(width);
    runs = 1;
    for (int run = 0; run < allRuns; run++) {
      for (int k = 0; k < allDepth; k += height) {
        Operand sum = run == 0 && k == 0 ? start : c;
        depth = Math.min(height, allDepth - k);
        left.at = a.at + run * a.step + k * (transposed ? a.stride : 1);
        for (int column = 0; column < allColumns; column += width) {
          columns = Math.min(width, allColumns - column);
          right.at = b.at + run * b.step + k * b.stride + column;
          base.set(sum.values, sum.at + column, sum.stride);
          result.at = c.at + column;
          kernels.multiply(this);
        }
      }
    }
  }

  /** Returns how many rows of a right factor to take at a time. */
  static int rowsInCache(int columns) {
    return Math.max(64, CACHED / columns / 32 * 32);
  }

  /** Computes the result, which is added to what is there or else replaces it. */
  public void into(float[] values, int at, int stride, boolean add) {
    if (add) {
      plus(values, at, stride);
    }
    into(values, at, stride);
  }
}
