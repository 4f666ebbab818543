package org.maml4j.kernels.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Kernels, and a store of arrays. An array goes back when its scope closes and is handed out again,
 * so work that repeats needs no new one. A scope and those opened from it serve one thread at a
 * time.
 */
public final class Workspace {
  /** A product may read this many floats past an operand. */
  private static final int SLACK = Kernels.PANEL;

  /** The rounded lengths between one and its double. */
  private static final int OCTAVE = 8;

  private final Kernels kernels;

  private final List<ArrayDeque<float[]>> free = new ArrayList<>();

  /** Starts without arrays. */
  public Workspace(Kernels kernels) {
    this.kernels = kernels;
  }

  /** Opens a scope. */
  public Scope scope() {
    return new Scope(new MatrixProduct(kernels));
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

  private static int index(int rounded) {
    int shift = 28 - Integer.numberOfLeadingZeros(rounded);
    return OCTAVE * shift + (rounded >> shift);
  }

  /**
   * A free array up to twice as long serves too, and a new one takes the place of one down to half
   * as long. Otherwise tasks of many sizes would each leave their own arrays behind.
   */
  private synchronized float[] lend(int rounded) {
    int index = index(rounded);
    while (free.size() <= index + OCTAVE) {
      free.add(new ArrayDeque<>(0));
    }
    for (int longer = index; longer <= index + OCTAVE; longer++) {
      if (!free.get(longer).isEmpty()) {
        return free.get(longer).removeLast();
      }
    }
    for (int shorter = index - 1; shorter >= Math.max(0, index - OCTAVE); shorter--) {
      if (free.get(shorter).pollLast() != null) {
        break;
      }
    }
    return new float[rounded];
  }

  private synchronized void takeBack(float[] array) {
    free.get(index(array.length)).addLast(array);
  }

  /** Owns some arrays until it is closed. */
  public final class Scope implements AutoCloseable {
    private final MatrixProduct product;
    private final List<float[]> taken = new ArrayList<>();

    private Scope(MatrixProduct product) {
      this.product = product;
    }

    /** Opens another scope of the same workspace. */
    public Scope scope() {
      return new Scope(product);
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
      float[] array = lend(rounded(length + SLACK));
      taken.add(array);
      return array;
    }

    /** Returns an array for some examples. */
    public float[] take(int examples, FeatureMap grid) {
      return take((long) examples * grid.size());
    }

    /** Returns a copy of an array's first values. */
    public float[] copy(float[] values, int length) {
      float[] copy = take(length);
      System.arraycopy(values, 0, copy, 0, length);
      return copy;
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
        takeBack(taken.get(i));
      }
      taken.clear();
    }
  }
}
