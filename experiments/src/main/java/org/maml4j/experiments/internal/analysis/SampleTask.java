package org.maml4j.experiments.internal.analysis;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.analysis.Chart.Point;
import org.maml4j.experiments.internal.analysis.Chart.Stroke;
import org.maml4j.experiments.internal.setup.Pixels;
import org.maml4j.experiments.internal.setup.Restored;
import org.maml4j.internal.algorithms.Outcome;
import org.maml4j.tasksets.internal.Preprocessing;

/** Adapts a run's weights to one task, and draws what they predict. */
final class SampleTask {
  private static final int POINTS = 101;
  private static final double REACH = 5;

  private SampleTask() {}

  /** Returns SVG: images with their predictions, or the fit of a function of one variable. */
  static String draw(Restored run, Task task) {
    if (task.supportX().shape().dimension() == 4) {
      List<Outcome> outcomes = adapt(run, task);
      Outcome last = outcomes.get(outcomes.size() - 1);
      Preprocessing pixels = Pixels.preprocessing(run.trainer().settings());
      Task shown =
          Task.of(
                  visible(task.supportX(), pixels),
                  task.supportY(),
                  visible(task.queryX(), pixels),
                  task.queryY())
              .withClasses(task.classes());
      return new TaskPicture(shown, run.tasksets().classNames(), last).toSvg();
    } else if (!run.tasksets().name().equals("sinusoid")) {
      throw new InputException("Tasks of " + run.tasksets().name() + " have no picture.");
    }
    double[] xs =
        IntStream.range(0, POINTS).mapToDouble(i -> REACH * (2.0 * i / (POINTS - 1) - 1)).toArray();
    double[] wave = DoubleStream.of(xs).map(waveThrough(task)).toArray();
    List<Outcome> fits =
        adapt(run, Task.of(task.supportX(), task.supportY(), column(xs), column(wave)));
    int steps = fits.size() - 1;
    return new Chart("The fit to one wave", "x")
        .continuous()
        .add("the wave", "#9aa5b1", Stroke.SOLID, points(xs, wave))
        .add(
            "before adaptation",
            Svg.colour(0),
            Stroke.DASHED,
            points(xs, fits.get(0).outputs().toDoubles()))
        .add(
            "after " + steps + (steps == 1 ? " inner step" : " inner steps"),
            Svg.colour(0),
            Stroke.SOLID,
            points(xs, fits.get(steps).outputs().toDoubles()))
        .add(
            "support points",
            Svg.colour(1),
            Stroke.DOTS,
            points(task.supportX().toDoubles(), task.supportY().toDoubles()))
        .toSvg();
  }

  /** Undoes the normalisation of images. */
  private static PlainArray visible(PlainArray images, Preprocessing pixels) {
    if (pixels.mean().isEmpty()) {
      return images;
    }
    double[] values = images.toDoubles();
    for (int i = 0; i < values.length; i++) {
      int channel = i / (pixels.size() * pixels.size()) % pixels.channels();
      values[i] = values[i] * pixels.deviation().get(channel) + pixels.mean().get(channel);
    }
    return PlainArray.of(values, images.shape().getShape());
  }

  private static List<Outcome> adapt(Restored run, Task task) {
    return run.trainer().loop().evaluate(number -> task, 1, true).get(0);
  }

  /** A task holds only points. Its wave is a · sin x + b · cos x, which least squares recovers. */
  static DoubleUnaryOperator waveThrough(Task task) {
    double[] x = join(task.supportX(), task.queryX());
    RealMatrix basis = new Array2DRowRealMatrix(x.length, 2);
    basis.setColumn(0, DoubleStream.of(x).map(Math::sin).toArray());
    basis.setColumn(1, DoubleStream.of(x).map(Math::cos).toArray());
    RealVector weights =
        new SingularValueDecomposition(basis)
            .getSolver()
            .solve(new ArrayRealVector(join(task.supportY(), task.queryY())));
    return at -> weights.getEntry(0) * Math.sin(at) + weights.getEntry(1) * Math.cos(at);
  }

  private static double[] join(PlainArray first, PlainArray second) {
    return DoubleStream.concat(
            DoubleStream.of(first.toDoubles()), DoubleStream.of(second.toDoubles()))
        .toArray();
  }

  private static PlainArray column(double[] values) {
    return PlainArray.of(PlainArray.of(values, values.length).toFloats(), values.length, 1);
  }

  private static List<Point> points(double[] xs, double[] ys) {
    return IntStream.range(0, xs.length)
        .mapToObj(i -> new Point(xs[i], ys[i], Double.NaN))
        .toList();
  }
}
