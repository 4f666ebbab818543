package org.maml4j.formats.internal.pictures;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Resizes lines of bytes from one length to another, in fixed point. Along rows and then along
 * columns, it equals Pillow's Lanczos filter to the bit. Threads may share one.
 */
final class Lanczos implements LineFilter {
  private static final int LOBES = 3;
  private static final int FRACTION_BITS = 22;

  /** Beside a large picture its filter costs little to make, and much to keep. */
  private static final int LONGEST_KEPT = 512;

  private static final Map<Lengths, Lanczos> KEPT = new ConcurrentHashMap<>();

  private record Lengths(int from, int to) {}

  private final Window[] windows;
  private final boolean sameLength;

  private Lanczos(Lengths lengths) {
    double scale = (double) lengths.from() / lengths.to();
    sameLength = lengths.from() == lengths.to();
    windows = new Window[lengths.to()];
    Arrays.setAll(windows, i -> new Window((i + 0.5) * scale, Math.max(scale, 1), lengths.from()));
  }

  static Lanczos of(int from, int to) {
    Lengths lengths = new Lengths(from, to);
    return from > LONGEST_KEPT ? new Lanczos(lengths) : KEPT.computeIfAbsent(lengths, Lanczos::new);
  }

  @Override
  public void resize(byte[] source, int from, byte[] target, int to, int step) {
    for (int i = 0; i < windows.length; i++) {
      target[to + i * step] = sameLength ? source[from + i] : windows[i].apply(source, from);
    }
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
