package org.maml4j.experiments.internal.figures;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.maml4j.experiments.internal.analysis.Columns;

/** A range of values, with round numbers to mark on it. */
record Axis(double low, double high, boolean logarithmic, List<Double> ticks) {
  private static final int STEPS = 5;

  /** Covers the values, from one round number to another, in steps of at least the given size. */
  static Axis linear(double least, double most, double smallestStep) {
    double span = most > least ? most - least : least == 0 ? 1 : Math.abs(least);
    double rough = Math.max(Math.max(span, 1e-9 * Math.abs(most)) / STEPS, smallestStep);
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double step =
        power
            * DoubleStream.of(1, 2, 5).filter(n -> n * power >= 0.8 * rough).findFirst().orElse(10);
    double first = Math.floor(least / step + 1e-9);
    double last = Math.max(first + 1, Math.ceil(most / step - 1e-9));
    List<Double> ticks =
        IntStream.rangeClosed(0, (int) (last - first)).mapToObj(i -> (first + i) * step).toList();
    return new Axis(first * step, last * step, false, ticks);
  }

  /** Covers positive values, from one power of ten to another. */
  static Axis logarithmic(double least, double most) {
    int first = (int) Math.floor(Math.log10(least));
    int last = Math.max(first + 1, (int) Math.ceil(Math.log10(most)));
    int stride = 1 + (last - first) / (STEPS + 2);
    List<Double> ticks =
        IntStream.iterate(first, n -> n <= last, n -> n + stride)
            .mapToObj(n -> Math.pow(10, n))
            .toList();
    return new Axis(Math.pow(10, first), Math.pow(10, last), true, ticks);
  }

  /** Returns where a value lies, from 0 to 1. One outside the range lies at its end. */
  double place(double value) {
    double inside = Math.max(low, Math.min(high, value));
    return logarithmic
        ? (Math.log(inside) - Math.log(low)) / (Math.log(high) - Math.log(low))
        : (inside - low) / (high - low);
  }

  static String label(double value) {
    return Columns.text(new BigDecimal(value, new MathContext(6)).doubleValue());
  }
}
