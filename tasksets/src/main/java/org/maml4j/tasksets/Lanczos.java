package org.maml4j.tasksets;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Resizes planes of bytes to one size, to the bit as Pillow's Lanczos filter does: along rows and
 * then along columns, in fixed point, rounding to a byte after each pass. Threads may share one.
 */
final class Lanczos {
  private static final int LOBES = 3;
  private static final int FRACTION_BITS = 22;

  private final int size;
  private final Map<Integer, Window[]> windowsByLength = new ConcurrentHashMap<>();

  Lanczos(int size) {
    this.size = size;
  }

  byte[] resize(byte[] plane, int width, int height) {
    return resizeRowsToColumns(resizeRowsToColumns(plane, width, height), height, size);
  }

  /** Resizes each row and writes it as a column, so that the second pass reads rows too. */
  private byte[] resizeRowsToColumns(byte[] plane, int length, int rows) {
    Window[] windows = windowsByLength.computeIfAbsent(length, this::windows);
    byte[] result = new byte[size * rows];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < size; i++) {
        result[i * rows + row] = windows[i].apply(plane, row * length);
      }
    }
    return result;
  }

  private Window[] windows(int length) {
    double scale = (double) length / size;
    Window[] windows = new Window[size];
    Arrays.setAll(windows, i -> new Window((i + 0.5) * scale, Math.max(scale, 1), length));
    return windows;
  }

  /** The weights with which neighbouring pixels of a row make one new pixel. */
  private static final class Window {
    private final int first;
    private final int[] weights;

    Window(double centre, double stretch, int length) {
      first = Math.max(0, (int) (centre - LOBES * stretch + 0.5));
      int end = Math.min(length, (int) (centre + LOBES * stretch + 0.5));
      double[] exact = new double[end - first];
      double sum = 0;
      for (int i = 0; i < exact.length; i++) {
        double x = (first + i - centre + 0.5) * (1 / stretch);
        exact[i] = x >= -LOBES && x < LOBES ? sinc(x) * sinc(x / LOBES) : 0;
        sum += exact[i];
      }
      weights = new int[exact.length];
      for (int i = 0; i < exact.length; i++) {
        double scaled = exact[i] / sum * (1 << FRACTION_BITS);
        weights[i] = (int) (scaled + Math.copySign(0.5, scaled));
      }
    }

    private static double sinc(double x) {
      return x == 0 ? 1 : StrictMath.sin(x * Math.PI) / (x * Math.PI);
    }

    byte apply(byte[] plane, int rowStart) {
      int sum = 1 << (FRACTION_BITS - 1);
      for (int i = 0; i < weights.length; i++) {
        sum += Byte.toUnsignedInt(plane[rowStart + first + i]) * weights[i];
      }
      return (byte) Math.max(0, Math.min(255, sum >> FRACTION_BITS));
    }
  }
}
