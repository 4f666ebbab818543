package org.maml4j.experiments.internal.figures;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.analysis.Criterion;
import org.maml4j.experiments.internal.analysis.Estimate;
import org.maml4j.experiments.internal.figures.Chart.Point;
import org.maml4j.experiments.internal.figures.Chart.Stroke;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.formats.internal.files.Json;

/** Charts of how runs learned: over iterations, and over inner steps. */
final class Curves {
  private static final String ITERATION = "iteration";
  private static final String STEPS = "inner steps";

  private final Chart accuracy = new Chart("Accuracy (%)", ITERATION).ofPercentages();
  private final Chart loss = new Chart("Query loss", ITERATION).logarithmicIfWide();
  private final Chart returns = new Chart("Return after adapting", ITERATION);
  private final Chart returnByStep = new Chart("Return by inner step", STEPS);
  private final Chart rate = new Chart("Outer learning rate", ITERATION);
  private final Chart gradient = new Chart("Meta-gradient norm", ITERATION).logarithmicIfWide();
  private final Chart accuracyByStep =
      new Chart("Accuracy (%) by inner step", STEPS).ofPercentages();
  private final Chart lossByStep = new Chart("Query loss by inner step", STEPS).logarithmicIfWide();

  void addHistory(String name, String colour, List<JsonNode> history) {
    addHistories(name, colour, List.of(history));
  }

  /** Adds the histories of runs that differ only in the seed. */
  void addHistories(String name, String colour, List<List<JsonNode>> seeds) {
    for (String part : List.of("train", "validation")) {
      Stroke stroke = part.equals("train") ? Stroke.DASHED : Stroke.SOLID;
      String label = name + ", " + part;
      accuracy.add(
          label,
          colour,
          stroke,
          mean(seeds, one -> points(one, part, Criterion.ACCURACY::in, 100)));
      loss.add(label, colour, stroke, mean(seeds, one -> points(one, part, Curves::loss, 1)));
      returns.add(label, colour, stroke, mean(seeds, one -> points(one, part, Curves::reward, 1)));
    }
    rate.add(name, colour, Stroke.DASHED, mean(seeds, one -> trained(one, "lr")));
    gradient.add(name, colour, Stroke.DASHED, mean(seeds, one -> trained(one, "grad_norm")));
  }

  /**
   * Returns one seed's own points; of several, the mean with its interval wherever all have one.
   */
  private static <T> List<Point> mean(List<T> seeds, Function<T, List<Point>> points) {
    if (seeds.size() == 1) {
      return points.apply(seeds.get(0));
    }
    Map<Double, List<Double>> byPlace = new TreeMap<>();
    seeds.stream()
        .flatMap(seed -> points.apply(seed).stream())
        .filter(point -> Double.isFinite(point.y()))
        .forEach(
            point -> byPlace.computeIfAbsent(point.x(), x -> new ArrayList<>()).add(point.y()));
    List<Point> means = new ArrayList<>();
    byPlace.forEach(
        (x, values) -> {
          if (values.size() == seeds.size()) {
            Estimate mean = Estimate.of(values.stream().mapToDouble(y -> y).toArray());
            means.add(new Point(x, mean.mean(), mean.ci95()));
          }
        });
    return means;
  }

  /** The loss of rollouts is only minus their return. */
  private static Estimate loss(JsonNode score) {
    return Criterion.LOSS.in(new Means(score).hasReturn() ? Json.object() : score);
  }

  private static Estimate reward(JsonNode score) {
    return Criterion.RETURN.in(new Means(score).hasReturn() ? score : Json.object());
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

  /** Adds each seed's scores after 0, 1, … inner steps. */
  void addSteps(String name, String colour, List<List<Score>> seeds) {
    accuracyByStep.add(
        name,
        colour,
        Stroke.SOLID,
        mean(seeds, one -> steps(one, s -> new Estimate(100 * s.accuracy(), 100 * s.ci95()))));
    lossByStep.add(
        name, colour, Stroke.SOLID, mean(seeds, one -> steps(one, s -> loss(s.means().json()))));
    returnByStep.add(
        name, colour, Stroke.SOLID, mean(seeds, one -> steps(one, s -> reward(s.means().json()))));
  }

  private static List<Point> steps(List<Score> scores, Function<Score, Estimate> figure) {
    List<Point> points = new ArrayList<>();
    scores.stream()
        .map(figure)
        .forEach(each -> points.add(new Point(points.size(), each.mean(), each.ci95())));
    return points;
  }

  List<Chart> byIteration() {
    return Stream.of(accuracy, loss, returns, gradient, rate)
        .filter(chart -> chart.equals(rate) ? chart.varies() : !chart.isEmpty())
        .toList();
  }

  List<Chart> scoresByIteration() {
    return Stream.of(accuracy, loss, returns).filter(chart -> !chart.isEmpty()).toList();
  }

  List<Chart> byStep() {
    return Stream.of(accuracyByStep, lossByStep, returnByStep)
        .filter(chart -> !chart.isEmpty())
        .toList();
  }
}
