package org.maml4j.tasksets.internal.images;

import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.formats.internal.pictures.Extent;

/**
 * A random, smooth distortion. A grid of 4 × 4 points is moved by one affine map, and each point a
 * little on its own. The pixels between them follow.
 */
final class Warp {
  private static final int CELLS = 3;
  private static final int POINTS = CELLS + 1;

  /** The most by which an entry of the map's matrix differs from the identity's. */
  private static final float LINEAR = 0.15f;

  /** The most by which the image, and then each point, moves: shares of a side. */
  private static final float SHIFT = 0.05f;

  private static final float BEND = 0.05f;

  /** The black margin that a cubic's four taps need. */
  private static final int PAD = 3;

  private final int height;
  private final int width;
  private final float[] right;
  private final float[] down;

  Warp(Extent extent, UniformRandomProvider random) {
    height = extent.height();
    width = extent.width();
    right = displacements(width, random);
    down = displacements(height, random);
  }

  /** Returns how far away, along one axis, each pixel is taken from. */
  private float[] displacements(int side, UniformRandomProvider random) {
    float byX = within(LINEAR, random) * width;
    float byY = within(LINEAR, random) * height;
    float shift = within(SHIFT, random) * side;
    float[] grid = new float[POINTS * POINTS];
    for (int i = 0; i < grid.length; i++) {
      grid[i] = shift + within(BEND, random) * side;
    }
    float[] field = new float[height * width];
    for (int y = 0; y < height; y++) {
      float v = (y + 0.5f) / height;
      int row = (int) (v * CELLS);
      for (int x = 0; x < width; x++) {
        float u = (x + 0.5f) / width;
        int column = (int) (u * CELLS);
        int at = row * POINTS + column;
        float above = between(grid[at], grid[at + 1], u * CELLS - column);
        float below = between(grid[at + POINTS], grid[at + POINTS + 1], u * CELLS - column);
        field[y * width + x] =
            byX * (u - 0.5f) + byY * (v - 0.5f) + between(above, below, v * CELLS - row);
      }
    }
    return field;
  }

  /** Distorts each plane of the image at {@code images[start…]}, with black where it was. */
  void apply(byte[] images, int start, int channels) {
    int stride = width + 2 * PAD;
    float[] padded = new float[stride * (height + 2 * PAD)];
    for (int channel = 0; channel < channels; channel++) {
      int plane = start + channel * right.length;
      for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
          padded[(y + PAD) * stride + x + PAD] = Byte.toUnsignedInt(images[plane + y * width + x]);
        }
      }
      for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
          int i = y * width + x;
          float level = sample(padded, stride, x + PAD + right[i], y + PAD + down[i]);
          images[plane + i] = (byte) Math.max(0, Math.min(255, (int) (level + 0.5f)));
        }
      }
    }
  }

  /** Bicubic, since bilinear would make training images more blurred than all others. */
  private float sample(float[] padded, int stride, float x, float y) {
    if (x < 1 || y < 1 || x >= width + PAD + 1 || y >= height + PAD + 1) {
      return 0;
    }
    int row = (int) y;
    int column = (int) x;
    int at = row * stride + column;
    float t = x - column;
    return cubic(
        along(padded, at - stride, t),
        along(padded, at, t),
        along(padded, at + stride, t),
        along(padded, at + 2 * stride, t),
        y - row);
  }

  private static float along(float[] row, int at, float t) {
    return cubic(row[at - 1], row[at], row[at + 1], row[at + 2], t);
  }

  /** The Catmull-Rom spline between b and c. */
  private static float cubic(float a, float b, float c, float d, float t) {
    return b + 0.5f * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  }

  private static float between(float a, float b, float t) {
    return a + t * (b - a);
  }

  private static float within(float most, UniformRandomProvider random) {
    return most * (2 * random.nextFloat() - 1);
  }
}
