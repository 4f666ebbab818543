package org.maml4j.tasksets.internal.images;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Rotates square planes of bytes. Turning is most of the work of sampling a task, so it moves eight
 * pixels at a time, as one {@code long}.
 */
public final class QuarterTurns {
  private static final int TILE = Long.BYTES;
  private static final VarHandle ROW =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private QuarterTurns() {}

  /** Copies a plane to another array, turned anticlockwise by 0 to 3 quarters. */
  public static void copy(int turns, int size, byte[] source, int from, byte[] target, int to) {
    int lastRow = (size - 1) * size;
    switch (turns) {
      case 0 -> System.arraycopy(source, from, target, to, size * size);
      case 1 -> transpose(size, source, from, size, target, to + lastRow, -size);
      case 2 -> reverse(size * size, source, from, target, to);
      default -> transpose(size, source, from + lastRow, -size, target, to, size);
    }
  }

  private static void reverse(int length, byte[] source, int from, byte[] target, int to) {
    int i = 0;
    for (; i + TILE <= length; i += TILE) {
      ROW.set(target, to + length - TILE - i, Long.reverseBytes((long) ROW.get(source, from + i)));
    }
    for (; i < length; i++) {
      target[to + length - 1 - i] = source[from + i];
    }
  }

  /** A negative step from row to row flips that side, which makes the transpose a rotation. */
  private static void transpose(
      int size, byte[] source, int from, int fromStep, byte[] target, int to, int toStep) {
    if (size < TILE) {
      for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
          target[to + x * toStep + y] = source[from + y * fromStep + x];
        }
      }
      return;
    }
    // Where tiles do not divide the size, the last one overlaps its neighbour.
    for (int top = 0; top < size; top += TILE) {
      int y = Math.min(top, size - TILE);
      for (int left = 0; left < size; left += TILE) {
        int x = Math.min(left, size - TILE);
        transposeTile(
            source, from + y * fromStep + x, fromStep, target, to + x * toStep + y, toStep);
      }
    }
  }

  /** Transposes 8 × 8 bytes by swapping the off-diagonal blocks of side 1, then 2, then 4. */
  private static void transposeTile(
      byte[] source, int from, int fromStep, byte[] target, int to, int toStep) {
    long a0 = (long) ROW.get(source, from);
    long a1 = (long) ROW.get(source, from + fromStep);
    long a2 = (long) ROW.get(source, from + 2 * fromStep);
    long a3 = (long) ROW.get(source, from + 3 * fromStep);
    long a4 = (long) ROW.get(source, from + 4 * fromStep);
    long a5 = (long) ROW.get(source, from + 5 * fromStep);
    long a6 = (long) ROW.get(source, from + 6 * fromStep);
    long a7 = (long) ROW.get(source, from + 7 * fromStep);
    long bytes = 0x00FF00FF00FF00FFL;
    long b0 = evens(a0, a1, 8, bytes);
    long b1 = odds(a0, a1, 8, bytes);
    long b2 = evens(a2, a3, 8, bytes);
    long b3 = odds(a2, a3, 8, bytes);
    long b4 = evens(a4, a5, 8, bytes);
    long b5 = odds(a4, a5, 8, bytes);
    long b6 = evens(a6, a7, 8, bytes);
    long b7 = odds(a6, a7, 8, bytes);
    long pairs = 0x0000FFFF0000FFFFL;
    long c0 = evens(b0, b2, 16, pairs);
    long c1 = evens(b1, b3, 16, pairs);
    long c2 = odds(b0, b2, 16, pairs);
    long c3 = odds(b1, b3, 16, pairs);
    long c4 = evens(b4, b6, 16, pairs);
    long c5 = evens(b5, b7, 16, pairs);
    long c6 = odds(b4, b6, 16, pairs);
    long c7 = odds(b5, b7, 16, pairs);
    long halves = 0x00000000FFFFFFFFL;
    ROW.set(target, to, evens(c0, c4, 32, halves));
    ROW.set(target, to + toStep, evens(c1, c5, 32, halves));
    ROW.set(target, to + 2 * toStep, evens(c2, c6, 32, halves));
    ROW.set(target, to + 3 * toStep, evens(c3, c7, 32, halves));
    ROW.set(target, to + 4 * toStep, odds(c0, c4, 32, halves));
    ROW.set(target, to + 5 * toStep, odds(c1, c5, 32, halves));
    ROW.set(target, to + 6 * toStep, odds(c2, c6, 32, halves));
    ROW.set(target, to + 7 * toStep, odds(c3, c7, 32, halves));
  }

  /** Interleaves the even-numbered groups of {@code bits} bits, which the mask selects. */
  private static long evens(long upper, long lower, int bits, long mask) {
    return (upper & mask) | ((lower & mask) << bits);
  }

  private static long odds(long upper, long lower, int bits, long mask) {
    return ((upper >>> bits) & mask) | (lower & ~mask);
  }
}
