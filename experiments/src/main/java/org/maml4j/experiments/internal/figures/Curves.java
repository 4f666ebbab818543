package org.maml4j.experiments.internal.figures;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.analysis.Criterion;
import org.maml4j.experiments.internal.analysis.Estimate;
import org.maml4j.experiments.internal.figures.Chart.Point;
import org.maml4j.experiments.internal.figures.Chart.Stroke;
import org.maml4j.experiments.internal.run.Means;

/** Charts of how runs learned: over iterations, and over inner steps. */
final class Curves {
  private static final String ITERATION = "iteration";
  private static final String STEPS = "inner steps";

  private final Chart accuracy = new Chart("Accuracy (%)", ITERATION).ofPercentages();
  private final Chart loss = new Chart("Query loss", ITERATION).logarithmicIfWide();
  private final Chart rate = new Chart("Outer learning rate", ITERATION);
  private final Chart gradient = new Chart("Meta-gradient norm", ITERATION).logarithmicIfWide();
  private final Chart accuracyByStep =
      new Chart("Accuracy (%) by inner step", STEPS).ofPercentages();
  private final Chart lossByStep = new Chart("Query loss by inner step", STEPS).logarithmicIfWide();

  void addHistory(String name, String colour, List<JsonNode> history) {
    for (String part : List.of("train", "validation")) {
      Stroke stroke = part.equals("train") ? Stroke.DASHED : Stroke.SOLID;
      String label = name + ", " + part;
      accuracy.add(label, colour, stroke, points(history, part, Criterion.ACCURACY::in, 100));
      loss.add(label, colour, stroke, points(history, part, Criterion.LOSS::in, 1));
    }
    rate.add(name, colour, Stroke.DASHED, trained(history, "lr"));
    gradient.add(name, colour, Stroke.DASHED, trained(history, "grad_norm"));
  }

  private static List<Point> trained(List<JsonNode> history, String key) {
    return points(history, "train", f -> new Estimate(Means.number(f.path(key)), Double.NaN), 1);
  }

  private static List<Point> points(
      List<JsonNode> history, String part, Function<JsonNode, Estimate> figure, double scale) {
    List<Point> points = new ArrayList<>();
    for (JsonNode line : history) {
      Estimate value = figure.apply(line.path(part));
      double spread = part.equals("train") ? Double.NaN : scale * value.ci95();
      points.add(new Point(line.path(ITERATION).asDouble(), scale * value.mean(), spread));
    }
    return points;
  }

  /** Adds the scores after 0, 1, … inner steps. */
  void addSteps(String name, String colour, List<Score> scores) {
    List<Point> accuracies = new ArrayList<>();
    List<Point> losses = new ArrayList<>();
    for (Score score : scores) {
      accuracies.add(new Point(accuracies.size(), 100 * score.accuracy(), 100 * score.ci95()));
      losses.add(new Point(losses.size(), score.loss(), score.lossCi95()));
    }
    accuracyByStep.add(name, colour, Stroke.SOLID, accuracies);
    lossByStep.add(name, colour, Stroke.SOLID, losses);
  }

  List<Chart> byIteration() {
    return Stream.of(accuracy, loss, gradient, rate)
        .filter(chart -> chart.equals(rate) ? chart.varies() : !chart.isEmpty())
        .toList();
  }

  List<Chart> scoresByIteration() {
    return Stream.of(accuracy, loss).filter(chart -> !chart.isEmpty()).toList();
  }

  List<Chart> byStep() {
    return Stream.of(accuracyByStep, lossByStep).filter(chart -> !chart.isEmpty()).toList();
  }
}
