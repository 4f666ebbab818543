package org.maml4j.experiments.internal.figures;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.figures.Chart.Point;
import org.maml4j.experiments.internal.figures.Chart.Stroke;

/** A regression task of one variable as SVG: its points, and what a model makes of them. */
final class FitPicture {
  private static final int POINTS = 101;
  private static final double SINUSOID_REACH = 5;
  private static final String TRUTH = "#9aa5b1";

  private final Task task;
  private final double[] xs;
  private final Chart chart;

  /**
   * Starts on a task. If its points show that it is a wave, that is drawn too.
   *
   * @param title which "wave" or "task" completes
   */
  FitPicture(String title, Task task) {
    if (!suits(task)) {
      throw new InputException(
          "A plot needs support points and queries with one finite input and one finite target each, but got %s with targets %s."
              .formatted(task, task.supportY().shape()));
    }
    this.task = task;

    double[] given = join(task.supportX(), task.queryX());
    // Any two points lie on some wave.
    boolean telling = DoubleStream.of(given).distinct().count() > 2;
    Optional<DoubleUnaryOperator> wave = telling ? waveThrough(task) : Optional.empty();
    this.chart = new Chart(title + (wave.isPresent() ? " wave" : " task"), "x").continuous();
    DoubleSummaryStatistics range = DoubleStream.of(given).summaryStatistics();
    if (wave.isPresent()) {
      range.accept(-SINUSOID_REACH);
      range.accept(SINUSOID_REACH);
    }
    double step = (range.getMax() - range.getMin()) / (POINTS - 1);
    this.xs = IntStream.range(0, POINTS).mapToDouble(i -> range.getMin() + i * step).toArray();
    if (wave.isPresent()) {
      chart.add(
          "the wave",
          TRUTH,
          Stroke.SOLID,
          points(xs, DoubleStream.of(xs).map(wave.get()).toArray()));
    } else {
      chart.add("queries", TRUTH, Stroke.DOTS, points(task.queryX(), task.queryY()));
    }
  }

  static boolean suits(Task task) {
    return Stream.of(task.supportX(), task.supportY(), task.queryX(), task.queryY())
        .allMatch(
            array ->
                array.shape().size() > 0
                    && array.shape().size() == array.shape().head()
                    && isFinite(array));
  }

  private static boolean isFinite(PlainArray array) {
    return DoubleStream.of(array.toDoubles()).allMatch(Double::isFinite);
  }

  /** Returns the inputs at which a model is to be drawn, {@code [point, 1]}. */
  PlainArray inputs() {
    return PlainArray.of(PlainArray.of(xs, POINTS).toFloats(), POINTS, 1);
  }

  /** Adds a model's outputs at the {@link #inputs}. */
  FitPicture fits(PlainArray before, PlainArray after, int steps) {
    if (before.shape().size() != POINTS || after.shape().size() != POINTS) {
      throw new InputException("A plot needs a network with one output, but it has more.");
    } else if (!isFinite(after)) {
      chart.note("the adapted outputs are not finite");
    }
    String name = "after " + steps + (steps == 1 ? " inner step" : " inner steps");
    chart
        .add("before adaptation", Svg.colour(0), Stroke.DASHED, points(inputs(), before))
        .add(name, Svg.colour(0), Stroke.SOLID, points(inputs(), after));
    return this;
  }

  String toSvg() {
    return chart
        .add("support points", Svg.colour(1), Stroke.DOTS, points(task.supportX(), task.supportY()))
        .toSvg();
  }

  /** A task holds only points. If they lie on a · sin x + b · cos x, least squares recovers it. */
  static Optional<DoubleUnaryOperator> waveThrough(Task task) {
    double[] x = join(task.supportX(), task.queryX());
    RealVector y = new ArrayRealVector(join(task.supportY(), task.queryY()));
    RealMatrix basis = new Array2DRowRealMatrix(x.length, 2);
    basis.setColumn(0, DoubleStream.of(x).map(Math::sin).toArray());
    basis.setColumn(1, DoubleStream.of(x).map(Math::cos).toArray());
    RealVector weights = new SingularValueDecomposition(basis).getSolver().solve(y);
    return basis.operate(weights).getLInfDistance(y) < 1e-5 * weights.getNorm()
        ? Optional.of(at -> weights.getEntry(0) * Math.sin(at) + weights.getEntry(1) * Math.cos(at))
        : Optional.empty();
  }

  private static double[] join(PlainArray first, PlainArray second) {
    return DoubleStream.concat(
            DoubleStream.of(first.toDoubles()), DoubleStream.of(second.toDoubles()))
        .toArray();
  }

  private static List<Point> points(PlainArray xs, PlainArray ys) {
    return points(xs.toDoubles(), ys.toDoubles());
  }

  private static List<Point> points(double[] xs, double[] ys) {
    return IntStream.range(0, xs.length)
        .mapToObj(i -> new Point(xs[i], ys[i], Double.NaN))
        .toList();
  }
}
