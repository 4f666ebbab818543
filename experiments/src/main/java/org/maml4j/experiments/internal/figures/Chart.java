package org.maml4j.experiments.internal.figures;

import j2html.TagCreator;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lines and points over two axes, as SVG. */
final class Chart {
  private static final int WIDTH = 520;
  private static final int LEFT = 62;
  private static final int RIGHT = 498;
  private static final int TOP = 36;
  private static final int BOTTOM = 256;
  private static final int ROW = 18;
  private static final int MOST_MARKERS = 40;
  private static final int MOST_POINTS = 1000;

  enum Stroke {
    SOLID,
    THIN,
    DASHED,
    DOTS
  }

  /** A value, and the half-width of the band around it, which is NaN for none. */
  record Point(double x, double y, double spread) {}

  private record Series(String name, String colour, Stroke stroke, List<Point> points) {}

  private String title;
  private final String across;
  private final List<Series> series = new ArrayList<>();
  private List<Point> covered = List.of();
  private double smallestStep = 1;
  private boolean mayBeLogarithmic;
  private boolean legend = true;
  private double ceiling = Double.POSITIVE_INFINITY;

  /** Starts a chart whose horizontal axis counts something. */
  Chart(String title, String across) {
    this.title = title;
    this.across = across;
  }

  /** Lets the horizontal axis have marks between whole numbers. */
  Chart continuous() {
    smallestStep = 0;
    return this;
  }

  /** Lets positive values that span more than a factor of 30 have a logarithmic axis. */
  Chart logarithmicIfWide() {
    mayBeLogarithmic = true;
    return this;
  }

  /** Ends the vertical axis at 100 at the latest. */
  Chart ofPercentages() {
    ceiling = 100;
    return this;
  }

  /** Makes both axes cover at least this range, so that two charts are alike. */
  Chart covering(double low, double high) {
    covered = List.of(new Point(low, low, Double.NaN), new Point(high, high, Double.NaN));
    return this;
  }

  /** Leaves the legend to what surrounds the chart. */
  Chart withoutLegend() {
    legend = false;
    return this;
  }

  /** Adds a remark to the title. */
  void note(String remark) {
    title += ": " + remark;
  }

  /** Adds the points that are finite. */
  Chart add(String name, String colour, Stroke stroke, List<Point> points) {
    List<Point> finite = points.stream().filter(point -> Double.isFinite(point.y())).toList();
    if (!finite.isEmpty()) {
      series.add(new Series(name, colour, stroke, thin(finite)));
    }
    return this;
  }

  /** Keeps the ends, and the lowest and highest point of each stretch, so that spikes stay. */
  private static List<Point> thin(List<Point> points) {
    if (points.size() <= MOST_POINTS) {
      return points;
    }
    Set<Point> kept = new HashSet<>(List.of(points.get(0), points.get(points.size() - 1)));
    int stretch = 2 * points.size() / MOST_POINTS + 1;
    for (int i = 0; i < points.size(); i += stretch) {
      List<Point> part = points.subList(i, Math.min(points.size(), i + stretch));
      kept.add(Collections.min(part, Comparator.comparingDouble(Point::y)));
      kept.add(Collections.max(part, Comparator.comparingDouble(Point::y)));
    }
    return points.stream().filter(kept::contains).toList();
  }

  int lines() {
    return series.size();
  }

  boolean isEmpty() {
    return series.isEmpty();
  }

  /** Tells whether any line rises or falls. */
  boolean varies() {
    return series.stream()
        .anyMatch(one -> one.points().stream().mapToDouble(Point::y).distinct().count() > 1);
  }

  String toSvg() {
    DoubleSummaryStatistics xs = range(Point::x);
    DoubleSummaryStatistics ys = range(Point::y);
    Axis x = Axis.linear(xs.getMin(), xs.getMax(), smallestStep);
    Axis y =
        mayBeLogarithmic && ys.getMin() > 0 && ys.getMax() > 30 * ys.getMin()
            ? Axis.logarithmic(ys.getMin(), ys.getMax())
            : aroundBands(ys);
    Frame frame = new Frame(x, y);
    List<DomContent> parts = new ArrayList<>();
    String heading = title + (y.logarithmic() ? ", log scale" : "");
    parts.add(Svg.text(LEFT, 20, "start", Svg.INK, heading).attr("font-weight", 600));
    parts.addAll(frame.grid());
    parts.add(Svg.text((LEFT + RIGHT) / 2.0, BOTTOM + 36, "middle", Svg.FAINT, across));
    series.forEach(one -> parts.add(frame.draw(one)));
    int bottom = BOTTOM + 44;
    for (Series one : legend ? series : List.<Series>of()) {
      parts.add(
          one.stroke() == Stroke.DOTS
              ? dot(one, LEFT + 11, bottom + 6)
              : line(one, "%s,%s %s,%s".formatted(LEFT, bottom + 6, LEFT + 22, bottom + 6)));
      parts.add(Svg.text(LEFT + 30, bottom + 10, "start", Svg.INK, Svg.shorten(one.name(), 62)));
      bottom += ROW;
    }
    return Svg.picture(title, WIDTH, height(), parts);
  }

  private int height() {
    return BOTTOM + 48 + (legend ? series.size() * ROW : 0);
  }

  /** Returns one picture of several charts. */
  static String sideBySide(List<Chart> charts) {
    List<DomContent> parts = new ArrayList<>();
    for (Chart chart : charts) {
      parts.add(
          Svg.element("g", "transform", "translate(" + parts.size() * WIDTH + ")")
              .with(TagCreator.rawHtml(chart.toSvg())));
    }
    return Svg.picture(
        charts.stream().map(chart -> chart.title).collect(Collectors.joining("; ")),
        charts.size() * WIDTH,
        charts.stream().mapToInt(Chart::height).max().orElse(0),
        parts);
  }

  /** Makes room for the bands, but not below 0 or above the ceiling for their sake alone. */
  private Axis aroundBands(DoubleSummaryStatistics ys) {
    double low = range(p -> p.spread() > 0 ? p.y() - p.spread() : p.y()).getMin();
    double high = range(p -> p.spread() > 0 ? p.y() + p.spread() : p.y()).getMax();
    return Axis.linear(Math.max(low, Math.min(0, ys.getMin())), Math.min(high, ceiling), 0);
  }

  private DoubleSummaryStatistics range(ToDoubleFunction<Point> part) {
    return Stream.concat(series.stream().flatMap(one -> one.points().stream()), covered.stream())
        .mapToDouble(part)
        .summaryStatistics();
  }

  private static Svg.Element line(Series one, String points) {
    boolean dashed = one.stroke() == Stroke.DASHED;
    return Svg.element("polyline", "points", points, "fill", "none", "stroke", one.colour())
        .attr("stroke-width", one.stroke() == Stroke.SOLID ? 2 : 1.2)
        .attr("stroke-linejoin", "round")
        .attr("stroke-dasharray", dashed ? "4 3" : "none");
  }

  private static Svg.Element dot(Series one, double x, double y) {
    double radius = one.stroke() == Stroke.DOTS ? 4.5 : one.stroke() == Stroke.SOLID ? 2.8 : 1.8;
    return Svg.element("circle", "cx", x, "cy", y, "r", radius, "fill", one.colour());
  }

  /** Turns values into places in the picture. */
  private record Frame(Axis x, Axis y) {
    double left(double value) {
      return LEFT + (RIGHT - LEFT) * x.place(value);
    }

    double top(double value) {
      return BOTTOM - (BOTTOM - TOP) * y.place(value);
    }

    List<DomContent> grid() {
      List<DomContent> parts = new ArrayList<>();
      for (double tick : y.ticks()) {
        double at = top(tick);
        parts.add(
            Svg.element("line", "x1", LEFT, "x2", RIGHT, "y1", at, "y2", at, "stroke", "#e4e7eb"));
        parts.add(Svg.text(LEFT - 8, at + 4, "end", Svg.FAINT, Axis.label(tick)));
      }
      for (double tick : x.ticks()) {
        parts.add(Svg.text(left(tick), BOTTOM + 18, "middle", Svg.FAINT, Axis.label(tick)));
      }
      return parts;
    }

    DomContent draw(Series one) {
      Svg.Element group = Svg.element("g").with(Svg.tip(one.name()));
      List<Point> banded = one.points().stream().filter(p -> p.spread() > 0).toList();
      if (banded.size() > 1) {
        List<Point> back = new ArrayList<>(banded);
        Collections.reverse(back);
        String outline = path(banded, 1) + " " + path(back, -1);
        group.with(
            Svg.element("polygon", "points", outline, "fill", one.colour(), "opacity", "0.13"));
      }
      if (one.stroke() != Stroke.DOTS) {
        group.with(line(one, path(one.points(), 0)));
      }
      int most = one.stroke() == Stroke.SOLID ? MOST_MARKERS : 1;
      if (one.stroke() == Stroke.DOTS || one.points().size() <= most) {
        for (Point p : one.points()) {
          String tip = "%s: %s at %s".formatted(one.name(), Axis.label(p.y()), Axis.label(p.x()));
          group.with(dot(one, left(p.x()), top(p.y())).with(Svg.tip(tip)));
        }
      }
      return group;
    }

    /**
     * Follows the points themselves (side 0), or the upper (1) or lower (−1) edge of their band.
     */
    private String path(List<Point> points, int side) {
      return points.stream()
          .map(
              p ->
                  Svg.number(left(p.x()))
                      + ","
                      + Svg.number(top(side == 0 ? p.y() : p.y() + side * p.spread())))
          .collect(Collectors.joining(" "));
    }
  }
}
