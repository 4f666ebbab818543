package org.maml4j.experiments.internal.figures;

import com.fasterxml.jackson.databind.JsonNode;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.scores.Calibration;

/** How sure runs are of their predictions, and which classes they confuse. */
final class MistakeFigures {
  /** A bin with fewer queries says little, and would make the line jump. */
  private static final int FEWEST = 20;

  private static final int WIDTH = 520;
  private static final int ROW = 36;
  private static final int LONGEST_BAR = 380;

  private final Chart calibration =
      new Chart("Calibration: accuracy (%)", "probability of the prediction (%)")
          .continuous()
          .ofPercentages();
  private final List<String> confusions = new ArrayList<>();

  MistakeFigures() {
    calibration.add(
        "ideal",
        Svg.FAINT,
        Chart.Stroke.DASHED,
        List.of(new Chart.Point(0, 0, Double.NaN), new Chart.Point(100, 100, Double.NaN)));
  }

  /** Adds the stored evaluations of a group's seeds. The confusions are those of the first. */
  void add(Labelled group, List<JsonNode> seeds) {
    Calibration all = new Calibration();
    seeds.forEach(seed -> all.add(seed.path("calibration")));
    if (Double.isFinite(all.error())) {
      calibration.add(
          String.format(Locale.ROOT, "error %.1f %%: %s", 100 * all.error(), group.label()),
          group.colour(),
          Chart.Stroke.SOLID,
          all.bins(FEWEST).stream()
              .map(
                  bin -> new Chart.Point(100 * bin.probability(), 100 * bin.accuracy(), Double.NaN))
              .toList());
    }
    seeds.stream()
        .limit(1)
        .map(seed -> seed.path("confusions"))
        .filter(pairs -> !pairs.isEmpty())
        .forEach(pairs -> confusions.add(bars(group, pairs)));
  }

  private static String bars(Labelled group, JsonNode pairs) {
    String title = "Most confused classes";
    List<DomContent> parts = new ArrayList<>();
    parts.add(Svg.text(16, 20, "start", Svg.INK, title).attr("font-weight", 600));
    parts.add(Svg.text(16, 38, "start", Svg.FAINT, Svg.shorten(group.label(), 70)));
    double most = pairs.path(0).path("count").asDouble();
    int top = 50;
    for (JsonNode pair : pairs) {
      String truth = pair.path("class").asText();
      String guess = pair.path("taken_for").asText();
      double length = LONGEST_BAR * pair.path("count").asDouble() / most;
      String share = pair.path("count").asText() + " of " + pair.path("queries").asText();
      parts.add(
          Svg.element("g")
              .with(Svg.tip("%s was taken for %s in %s queries".formatted(truth, guess, share)))
              .with(
                  Svg.text(
                      16,
                      top + 12,
                      "start",
                      Svg.INK,
                      Svg.shorten(truth, 34) + " → " + Svg.shorten(guess, 34)))
              .with(
                  Svg.element(
                      "rect",
                      "x",
                      16,
                      "y",
                      top + 18,
                      "width",
                      length,
                      "height",
                      9,
                      "fill",
                      group.colour()))
              .with(Svg.text(22 + length, top + 27, "start", Svg.FAINT, share)));
      top += ROW;
    }
    return Svg.picture(title, WIDTH, top + 6, parts);
  }

  /** Returns the pictures; none without classes. */
  List<String> toSvg() {
    Stream<String> first =
        calibration.lines() > 1 ? Stream.of(calibration.toSvg()) : Stream.empty();
    return Stream.concat(first, confusions.stream()).toList();
  }
}
