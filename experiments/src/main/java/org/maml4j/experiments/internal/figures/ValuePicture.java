package org.maml4j.experiments.internal.figures;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.internal.batches.Outcome;

/** A regression task of any inputs as SVG: each query's prediction over its target. */
final class ValuePicture {
  private static final String TRUTH = "#9aa5b1";

  private ValuePicture() {}

  /** Draws the outcomes after 0, 1, … inner steps. */
  static String toSvg(List<Outcome> outcomes) {
    int steps = outcomes.size() - 1;
    Outcome last = outcomes.get(steps);
    DoubleSummaryStatistics range =
        DoubleStream.of(last.targets().toDoubles()).filter(Double::isFinite).summaryStatistics();
    if (range.getCount() == 0) {
      throw new InputException("The task has no finite target, so there is nothing to draw.");
    }
    List<Chart.Point> exact =
        DoubleStream.of(range.getMin(), range.getMax())
            .mapToObj(value -> new Chart.Point(value, value, Double.NaN))
            .toList();
    Chart chart =
        new Chart("Predictions for the queries of one task", "target")
            .continuous()
            .add("prediction = target", TRUTH, Chart.Stroke.DASHED, exact);
    if (steps > 0) {
      chart.add("before adaptation", TRUTH, Chart.Stroke.DOTS, points(outcomes.get(0)));
    }
    if (!DoubleStream.of(last.outputs().toDoubles()).allMatch(Double::isFinite)) {
      chart.note("not all are finite");
    }
    String name = "after " + steps + (steps == 1 ? " inner step" : " inner steps");
    return chart.add(name, Svg.colour(0), Chart.Stroke.DOTS, points(last)).toSvg();
  }

  private static List<Chart.Point> points(Outcome outcome) {
    double[] targets = outcome.targets().toDoubles();
    double[] outputs = outcome.outputs().toDoubles();
    return IntStream.range(0, targets.length)
        .filter(i -> Double.isFinite(targets[i]))
        .mapToObj(i -> new Chart.Point(targets[i], outputs[i], Double.NaN))
        .toList();
  }
}
