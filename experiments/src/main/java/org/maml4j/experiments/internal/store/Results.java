package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.Snapshot;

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
    json.put("validation", weights.validation().map(score -> score(score, config)).orElse(null));
    json.put("test", weights.test().map(score -> score(score, config)).orElse(null));
    return json;
  }

  /** Returns one score. */
  public static Map<String, @Nullable Object> score(Score score, Config config) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    score.figures().forEach((name, value) -> json.put(name, Double.isFinite(value) ? value : null));
    json.put("tasks", score.tasks());
    json.put("non_finite", score.nonFinite());
    // Without batch norm the two modes are the same, and the default names both.
    json.put("norm", config.toMap().getOrDefault("norm", "transductive"));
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
