package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;

/** Puts into words what a score was measured on, and the figures that stand beside it. */
public final class Conditions {
  private Conditions() {}

  /** Returns indented lines, to follow the score's own. */
  public static List<String> of(Score score, Config config, Split split) {
    JsonNode json = Json.tree(Results.score(score, config, split));
    if (score.means().hasReturn()) {
      return returns(json);
    }
    List<String> facts = new ArrayList<>();
    for (String name : List.of("ways", "shots", "queries", "head")) {
      if (json.hasNonNull(name)) {
        facts.add(name + " " + json.path(name).asText());
      }
    }
    if (config.toMap().containsKey("norm")) {
      facts.add("norm " + json.path("norm").asText());
    }
    if (Boolean.TRUE.equals(config.toMap().get("single-queries"))) {
      facts.add("one query at a time");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        (json.path(Means.TRANSDUCTIVE).asBoolean()
                ? "  Transductive: an answer depends on the task's other queries"
                : "  Inductive: no answer depends on another query")
            + (facts.isEmpty() ? "." : " (" + String.join(", ", facts) + ")."));
    score.inductive().ifPresent(alone -> lines.add("  Inductive, on the same tasks: " + alone));
    if (Double.isFinite(score.chance())) {
      Estimate nearest =
          new Estimate(score.nearestMean(), Means.number(json.path("nearest_mean_ci95")));
      lines.add(
          "  Chance: %s; the nearest class mean of the raw inputs: %s"
              .formatted(
                  Criterion.ACCURACY.format(new Estimate(score.chance(), Double.NaN)),
                  Criterion.ACCURACY.format(nearest)));
    }
    return lines;
  }

  private static List<String> returns(JsonNode json) {
    String figures =
        json.path("returns")
            .valueStream()
            .map(each -> String.format(Locale.ROOT, "%.3f", each.asDouble()))
            .collect(Collectors.joining(", "));
    return List.of(
        "  Each inner step learns from %s rollouts.%s"
            .formatted(
                json.path("shots"),
                figures.isEmpty() ? "" : " Returns after 0, 1, ... steps: " + figures));
  }
}
