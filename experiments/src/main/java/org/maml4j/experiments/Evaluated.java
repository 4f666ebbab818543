package org.maml4j.experiments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.maml4j.experiments.internal.scores.EvaluationJson;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.formats.internal.files.Json;

/** How some weights did on the fixed tasks of a split. */
public final class Evaluated {
  private final Checkpoint.Origin origin;
  private final long iteration;
  private final Config config;
  private final JsonNode scores;

  /**
   * Wraps an evaluation.
   *
   * @hidden only runs make one
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
  public Evaluated(Checkpoint checkpoint, Config config, EvaluationJson scores) {
    this.origin = checkpoint.origin();
    this.iteration = checkpoint.iteration();
    this.config = config;
    this.scores = scores.json();
  }

  /** Returns the hash that names the run which made the weights. */
  public String signature() {
    return origin.signature();
  }

  /** Returns how many meta-steps led to the weights. */
  public long iteration() {
    return iteration;
  }

  /** Returns every option that was used, after the overrides. */
  public Config config() {
    return config;
  }

  /** Returns the score after the last inner step. */
  public Score score() {
    return new Score(new Means(scores.path("score"), scores));
  }

  /** Returns the scores after 0, 1, … inner steps. */
  public List<Score> byStep() {
    ObjectNode about = Json.object();
    List.of(Means.TRANSDUCTIVE, Means.BASELINES).forEach(key -> about.set(key, scores.path(key)));
    return scores
        .path("by_step")
        .valueStream()
        .map(step -> new Score(new Means(step, about)))
        .toList();
  }

  /** Returns each task's final accuracy; NaN for regression. */
  public double[] accuracies() {
    return each("accuracies");
  }

  /** Returns each task's final loss; NaN where it is not finite. */
  public double[] losses() {
    return each("losses");
  }

  private double[] each(String key) {
    return scores.path(key).valueStream().mapToDouble(Means::number).toArray();
  }

  @Override
  public String toString() {
    return "Run " + signature() + " at iteration " + iteration + ": " + score();
  }
}
