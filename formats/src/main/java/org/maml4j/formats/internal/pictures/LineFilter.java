package org.maml4j.formats.internal.pictures;

/** Resizes lines of bytes from one length to another. */
@FunctionalInterface
interface LineFilter {
  /** Resizes the line at {@code source[from…]}, and writes it to every {@code step}th place. */
  void resize(byte[] source, int from, byte[] target, int to, int step);

  /** Returns Pillow's nearest neighbour, which adds up its steps and so rounds as they do. */
  static LineFilter nearest(int oldLength, int newLength) {
    double scale = (double) oldLength / newLength;
    return (source, from, target, to, step) -> {
      double centre = scale / 2;
      for (int i = 0; i < newLength; i++) {
        target[to + i * step] = source[from + (int) centre];
        centre += scale;
      }
    };
  }
}
