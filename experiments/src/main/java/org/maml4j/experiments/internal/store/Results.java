package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.Snapshot;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.tasksets.Split;

/** Results as JSON holds them, for {@code --json} and for {@code status.json}. */
public final class Results {
  /** Inner steps magnify a processor's rounding, until a few answers of a thousand flip. */
  private static final double ROUNDING = 3e-3;

  private Results() {}

  /** Returns the keys that say whose result this is. */
  public static Map<String, @Nullable Object> head(
      String signature, Path dir, Config config, long iteration) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("run", signature);
    json.put("dir", dir.toString());
    json.put("dataset", config.toMap().get("dataset"));
    json.put("iterations", iteration);
    json.put("inner_loop", config.toMap().get("inner-loop"));
    json.put("kernels", config.toMap().get("kernels"));
    return json;
  }

  /** Returns {@code validation}, {@code test} and {@code best}. */
  public static Map<String, @Nullable Object> scores(Result result) {
    Map<String, @Nullable Object> json = scores(result.last(), result.config());
    json.put("best", result.best().map(best -> best(best, result.config())).orElse(null));
    return json;
  }

  private static Map<String, @Nullable Object> best(Snapshot weights, Config config) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("iteration", weights.iteration());
    json.putAll(scores(weights, config));
    return json;
  }

  private static Map<String, @Nullable Object> scores(Snapshot weights, Config config) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("validation", score(weights.validation(), config, Split.VALIDATION));
    json.put("test", score(weights.test(), config, Split.TEST));
    json.put("test_inductive", score(weights.test().flatMap(Score::inductive), config, Split.TEST));
    return json;
  }

  /** Returns a score, or null for none. */
  public static @Nullable Map<String, @Nullable Object> score(
      Optional<Score> score, Config config, Split split) {
    return score.map(known -> score(known, config, split)).orElse(null);
  }

  /** Returns one score, with what it was measured on. A metric of the caller's keeps its name. */
  public static Map<String, @Nullable Object> score(Score score, Config config, Split split) {
    Map<String, Object> options = config.toMap();
    JsonNode about = score.means().about();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    score.figures().forEach((name, value) -> json.put(name, Double.isFinite(value) ? value : null));
    json.put("tasks", score.tasks());
    json.put("non_finite", score.nonFinite());
    // Without batch norm the two modes are the same, and the default names both.
    json.put(
        "norm", about.path("norm").asText(options.getOrDefault("norm", "transductive").toString()));
    json.putIfAbsent(Means.TRANSDUCTIVE, about.path(Means.TRANSDUCTIVE).asBoolean());
    json.putIfAbsent("split", split.name().toLowerCase(Locale.ROOT));
    for (String name : List.of("ways", "shots", "queries")) {
      Object ofSplit = options.get((split == Split.TRAIN ? "train-" : "test-") + name);
      json.putIfAbsent(name, ofSplit == null ? options.get(name) : ofSplit);
    }
    if (score.means().hasReturn() && about.has("by_step")) {
      for (String end : List.of("", "_ci95")) {
        json.put(
            "returns" + end,
            about
                .path("by_step")
                .valueStream()
                .map(step -> step.path(Means.RETURN + end).numberValue())
                .toList());
      }
    }
    json.putIfAbsent("head", options.get("head"));
    about
        .path(Means.BASELINES)
        .forEachEntry(
            (name, value) -> json.putIfAbsent(name, value.isNumber() ? value.asDouble() : null));
    return json;
  }

  /** Tells whether two scores are the same, but for another machine's rounding. */
  public static boolean agree(JsonNode one, JsonNode other) {
    return one.path("tasks").asLong() == other.path("tasks").asLong()
        && Stream.of("accuracy", "loss")
            .allMatch(
                name -> {
                  double value = other.path(name).asDouble();
                  return Math.abs(one.path(name).asDouble() - value)
                      <= ROUNDING * Math.max(1, Math.abs(value));
                });
  }
}
