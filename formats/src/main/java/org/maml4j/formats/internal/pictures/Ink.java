package org.maml4j.formats.internal.pictures;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The ink of a drawing, apart from its paper. Framing it takes out where it lies on the page, how
 * large it is, and the shades of pen and paper. Checkpoints rely on every number here.
 */
final class Ink {
  /** The longest side of a page on which ink is looked for. */
  private static final int PAGE = 512;

  /** One pixel in so many may be darker than the pen, as dust is beside a pencil. */
  private static final int SPECKS = 5000;

  private static final int DARKEST_PAPER = 96;
  private static final int LEAST_CONTRAST = 32;

  /** The share of the contrast that is still taken for paper, as its grain and shadows are. */
  private static final double GRAIN = 0.3;

  /** Half of the frame, in root-mean-square distances from the ink's centre. */
  private static final double TIGHTEST = 1.8;

  /** The frame widens up to this to hold outlying strokes. A far speck is cut off. */
  private static final double WIDEST = 2.6;

  private static final double MARGIN = 1.12;

  /** The level that the strokes get on average, whatever the pen's width. */
  private static final double STROKE = 0.6;

  private final List<Dot> dots = new ArrayList<>();

  private record Dot(int x, int y, double darkness) {}

  /** Finds the ink on a grey page, of which at least a quarter is paper. */
  Ink(byte[] page, int width) throws Unreadable {
    int[] levels = new int[page.length];
    Arrays.setAll(levels, i -> Byte.toUnsignedInt(page[i]));
    Arrays.sort(levels);
    int paper = levels[levels.length * 3 / 4];
    int contrast = paper - levels[levels.length / SPECKS];
    if (paper < DARKEST_PAPER || contrast < LEAST_CONTRAST) {
      throw new Unreadable(
          "it shows no dark ink on light paper, which --resize ink looks for. If it is light on"
              + " dark, invert it.");
    }
    for (int i = 0; i < page.length; i++) {
      double darkness =
          Math.min(1, (double) (paper - Byte.toUnsignedInt(page[i])) / contrast) - GRAIN;
      if (darkness > 0) {
        dots.add(new Dot(i % width, i / width, darkness));
      }
    }
  }

  /** Returns the extent to which a picture is reduced first. It keeps the proportions. */
  static Extent page(int height, int width) {
    double scale = Math.min(1, (double) PAGE / Math.max(height, width));
    return new Extent((int) Math.ceil(height * scale), (int) Math.ceil(width * scale));
  }

  /** Returns {@code [channel, height, width]}: the drawing in grey on black, centred. */
  byte[] framed(int channels, Extent extent) {
    double[] plane = drawn(extent);
    double sum = 0;
    double squares = 0;
    for (double darkness : plane) {
      sum += darkness;
      squares += darkness * darkness;
    }
    double gain = 255 * STROKE * sum / squares;
    byte[] image = new byte[channels * plane.length];
    for (int i = 0; i < image.length; i++) {
      image[i] = (byte) Math.min(255, Math.round(gain * plane[i % plane.length]));
    }
    return image;
  }

  private double[] drawn(Extent extent) {
    double centreX = mean(Dot::x);
    double centreY = mean(Dot::y);
    double variance = mean(dot -> square(dot.x - centreX) + square(dot.y - centreY));
    double radius = Math.max(1, Math.sqrt(variance));
    double farthest = 0;
    for (Dot dot : dots) {
      farthest = Math.max(farthest, Math.max(Math.abs(dot.x - centreX), Math.abs(dot.y - centreY)));
    }
    double half = Math.max(TIGHTEST * radius, Math.min(WIDEST * radius, MARGIN * farthest));
    double scale = Math.min(extent.height(), extent.width()) / (2 * half);
    double reach = Math.max(1, scale);
    double[] plane = new double[extent.area()];
    for (Dot dot : dots) {
      double x = (dot.x - centreX) * scale + (extent.width() - 1) / 2.0;
      double y = (dot.y - centreY) * scale + (extent.height() - 1) / 2.0;
      double right = Math.min(extent.width(), x + reach);
      double bottom = Math.min(extent.height(), y + reach);
      for (int row = (int) Math.max(0, Math.ceil(y - reach)); row < bottom; row++) {
        for (int column = (int) Math.max(0, Math.ceil(x - reach)); column < right; column++) {
          plane[row * extent.width() + column] +=
              dot.darkness * (reach - Math.abs(row - y)) * (reach - Math.abs(column - x));
        }
      }
    }
    return plane;
  }

  private double mean(ToDoubleFunction<Dot> value) {
    double sum = 0;
    double total = 0;
    for (Dot dot : dots) {
      sum += dot.darkness * value.applyAsDouble(dot);
      total += dot.darkness;
    }
    return sum / total;
  }

  private static double square(double x) {
    return x * x;
  }
}
