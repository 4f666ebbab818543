package org.maml4j.kernels.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One thread's kernels and arrays. An array goes back when its scope closes and is handed out
 * again, so work that repeats needs no new one.
 */
public final class Workspace {
  /** A product may read this many floats past an operand. */
  private static final int SLACK = Kernels.PANEL;

  private final Kernels kernels;
  private final MatrixProduct product;
  private final List<ArrayDeque<float[]>> free = new ArrayList<>();

  /** Starts without arrays. */
  public Workspace(Kernels kernels) {
    this.kernels = kernels;
    this.product = new MatrixProduct(kernels);
  }

  /** Opens a scope. */
  public Scope scope() {
    return new Scope();
  }

  /** Lengths are rounded up to four bits, so that tasks of nearly one size share their arrays. */
  private static int rounded(long length) {
    long step = Math.max(1, Long.highestOneBit(length) >> 3);
    long rounded = (length + step - 1) / step * step;
    if (rounded > Integer.MAX_VALUE - 8) {
      throw new OutOfMemoryError(
          "a layer's %s values are more than an array holds".formatted(length));
    }
    return (int) rounded;
  }

  private ArrayDeque<float[]> freeOf(int rounded) {
    int shift = 28 - Integer.numberOfLeadingZeros(rounded);
    int index = 8 * shift + (rounded >> shift);
    while (free.size() <= index) {
      free.add(new ArrayDeque<>(0));
    }
    return free.get(index);
  }

  /** Owns some arrays until it is closed. */
  public final class Scope implements AutoCloseable {
    private final List<float[]> taken = new ArrayList<>();

    private Scope() {}

    /** Opens another scope of the same workspace. */
    public Scope scope() {
      return new Scope();
    }

    /** Returns the kernels. */
    public Kernels kernels() {
      return kernels;
    }

    /** Starts on a product, as {@link MatrixProduct#of} does. */
    public MatrixProduct product(int m, int k, int n) {
      return product.of(m, k, n);
    }

    /** Returns an array of this length or more, which holds anything. */
    public float[] take(long length) {
      int rounded = rounded(length + SLACK);
      float[] array = freeOf(rounded).pollLast();
      if (array == null) {
        array = new float[rounded];
      }
      taken.add(array);
      return array;
    }

    /** Returns an array for some examples. */
    public float[] take(int examples, FeatureMap grid) {
      return take((long) examples * grid.size());
    }

    /** Returns an array that starts with this many copies of a value. */
    public float[] filled(long length, float value) {
      float[] array = take(length);
      Arrays.fill(array, 0, (int) length, value);
      return array;
    }

    @Override
    public void close() {
      for (int i = taken.size() - 1; i >= 0; i--) {
        freeOf(taken.get(i).length).addLast(taken.get(i));
      }
      taken.clear();
    }
  }
}
