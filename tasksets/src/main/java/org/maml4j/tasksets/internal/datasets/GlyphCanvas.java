package org.maml4j.tasksets.internal.datasets;

import java.util.List;
import org.maml4j.tasksets.internal.datasets.Glyph.Point;

/** A square of grey pixels to draw on, by arithmetic that gives the same bits on every platform. */
final class GlyphCanvas {
  private static final double PEN_RADIUS = 0.02;
  private static final int LINES_PER_SPAN = 4;

  private final int size;
  private final byte[] pixels;

  GlyphCanvas(int size) {
    this.size = size;
    pixels = new byte[size * size];
  }

  byte[] pixels() {
    return pixels;
  }

  /** Draws the Catmull-Rom spline through points between (−0.5, −0.5) and (0.5, 0.5). */
  void curve(List<Point> points) {
    int last = points.size() - 1;
    Point pen = points.get(0);
    for (int span = 0; span < last; span++) {
      Point before = points.get(Math.max(span - 1, 0));
      Point start = points.get(span);
      Point end = points.get(span + 1);
      Point after = points.get(Math.min(span + 2, last));
      for (int step = 1; step <= LINES_PER_SPAN; step++) {
        double t = (double) step / LINES_PER_SPAN;
        Point next =
            new Point(
                spline(before.x(), start.x(), end.x(), after.x(), t),
                spline(before.y(), start.y(), end.y(), after.y(), t));
        line(inPixels(pen.x()), inPixels(pen.y()), inPixels(next.x()), inPixels(next.y()));
        pen = next;
      }
    }
  }

  private static double spline(double a, double b, double c, double d, double t) {
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  }

  private double inPixels(double coordinate) {
    return (coordinate + 0.5) * size - 0.5;
  }

  /** Inks each pixel by its distance from the line, fading over one pixel at the pen's edge. */
  private void line(double x0, double y0, double x1, double y1) {
    double reach = PEN_RADIUS * size + 0.5;
    double dx = x1 - x0;
    double dy = y1 - y0;
    double inverseSquare = 1 / (dx * dx + dy * dy + 1e-12);
    int left = Math.max(0, (int) (Math.min(x0, x1) - reach + 1));
    int top = Math.max(0, (int) (Math.min(y0, y1) - reach + 1));
    int right = Math.min(size - 1, (int) (Math.max(x0, x1) + reach));
    int bottom = Math.min(size - 1, (int) (Math.max(y0, y1) + reach));
    for (int y = top; y <= bottom; y++) {
      for (int x = left; x <= right; x++) {
        double along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) * inverseSquare));
        double offX = x - x0 - along * dx;
        double offY = y - y0 - along * dy;
        int ink = Math.min(255, (int) (255 * (reach - StrictMath.sqrt(offX * offX + offY * offY))));
        pixels[y * size + x] = (byte) Math.max(ink, Byte.toUnsignedInt(pixels[y * size + x]));
      }
    }
  }
}
