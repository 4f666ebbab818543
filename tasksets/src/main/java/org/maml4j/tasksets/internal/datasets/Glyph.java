package org.maml4j.tasksets.internal.datasets;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * An invented character: a few strokes, each a smooth curve through a few points. Lengths are
 * shares of the page's side, measured from its centre.
 */
record Glyph(List<List<Point>> strokes) {
  private static final double EXTENT = 0.6;
  private static final double JOIN_CHANCE = 0.6;

  // The most by which one drawing departs from the glyph. These set how hard the data set is.
  private static final double SCALE = 0.3;
  private static final double SLANT = 0.3;
  private static final double PAGE_SHIFT = 0.14;
  private static final double STROKE_SHIFT = 0.06;
  private static final double TREMOR = 0.055;

  /** A place on the page, or a move across it. */
  record Point(double x, double y) {
    Point plus(Point other) {
      return new Point(x + other.x, y + other.y);
    }

    Point times(double factor) {
      return new Point(x * factor, y * factor);
    }

    double dot(Point other) {
      return x * other.x + y * other.y;
    }
  }

  /** Invents two to four strokes, most of which start on an earlier one, as in handwriting. */
  static Glyph invent(UniformRandomProvider random) {
    List<List<Point>> strokes = new ArrayList<>();
    List<Point> visited = new ArrayList<>();
    for (int left = random.nextInt(2, 5); left > 0; left--) {
      boolean joins = !visited.isEmpty() && random.nextDouble() < JOIN_CHANCE;
      Point start = joins ? visited.get(random.nextInt(visited.size())) : offset(0.7, random);
      List<Point> stroke = stroke(start, random);
      strokes.add(stroke);
      visited.addAll(stroke);
    }
    return centred(strokes, visited);
  }

  /** A line, a hook or a loop: one to four moves that mostly bend the same way. */
  private static List<Point> stroke(Point start, UniformRandomProvider random) {
    List<Point> points = new ArrayList<>(List.of(start));
    int moves = random.nextInt(1, 5);
    double heading = random.nextInt(8) * Math.PI / 4;
    double bend = random.nextBoolean() ? 1 : -1;
    for (int move = 0; move < moves; move++) {
      double length = random.nextDouble(0.5, 1.1) / StrictMath.sqrt(moves);
      Point direction = new Point(StrictMath.cos(heading), StrictMath.sin(heading));
      points.add(points.get(move).plus(direction.times(length)));
      bend = random.nextInt(4) == 0 ? -bend : bend;
      heading += bend * random.nextDouble(0.7, 2.1);
    }
    return points;
  }

  private static Glyph centred(List<List<Point>> strokes, List<Point> points) {
    DoubleSummaryStatistics x = points.stream().mapToDouble(Point::x).summaryStatistics();
    DoubleSummaryStatistics y = points.stream().mapToDouble(Point::y).summaryStatistics();
    Point shift = new Point(x.getMin() + x.getMax(), y.getMin() + y.getMax()).times(-0.5);
    double scale = EXTENT / Math.max(x.getMax() - x.getMin(), y.getMax() - y.getMin());
    return new Glyph(
        strokes.stream()
            .map(stroke -> stroke.stream().map(point -> point.plus(shift).times(scale)).toList())
            .toList());
  }

  /**
   * Returns one writer's version, light on dark: stretched, slanted, shifted and a little shaky.
   */
  byte[] draw(int size, UniformRandomProvider random) {
    Point across = new Point(1 + noise(SCALE, random), noise(SLANT, random));
    Point down = new Point(noise(SLANT, random), 1 + noise(SCALE, random));
    Point pageShift = offset(PAGE_SHIFT, random);
    GlyphCanvas page = new GlyphCanvas(size);
    for (List<Point> stroke : strokes) {
      Point shift = pageShift.plus(offset(STROKE_SHIFT, random));
      List<Point> drawn = new ArrayList<>();
      for (Point point : stroke) {
        Point slanted = new Point(across.dot(point), down.dot(point));
        drawn.add(slanted.plus(shift).plus(offset(TREMOR, random)));
      }
      page.curve(drawn);
    }
    return page.pixels();
  }

  private static Point offset(double most, UniformRandomProvider random) {
    return new Point(noise(most, random), noise(most, random));
  }

  /** A triangular distribution: small departures are the likeliest, and none is wild. */
  private static double noise(double most, UniformRandomProvider random) {
    double push = random.nextDouble();
    double pull = random.nextDouble();
    return most * (push - pull);
  }
}
