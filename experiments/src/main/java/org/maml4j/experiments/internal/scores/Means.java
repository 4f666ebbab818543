package org.maml4j.experiments.internal.scores;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.Optional;
import org.maml4j.experiments.Score;
import org.maml4j.formats.internal.files.Json;

/**
 * The figures of a {@link Score} as JSON holds them, with null for what is not finite.
 *
 * @param about what is known beside them, under the keys of a stored evaluation
 */
public record Means(JsonNode json, JsonNode about) {
  /** Whether a query's answer depended on the other queries. */
  public static final String TRANSDUCTIVE = "transductive";

  /** If so, the {@code score} without that, and its {@code norm}. */
  public static final String INDUCTIVE = "inductive";

  /** What {@link Baselines} gave on the same tasks. */
  public static final String BASELINES = "baselines";

  /** The mean undiscounted return of rollouts. */
  public static final String RETURN = "return";

  /** Takes figures alone. */
  public Means(JsonNode json) {
    this(json, Json.object());
  }

  /** Returns the inductive figures that stand beside these, if these are transductive. */
  public Optional<Means> inductive() {
    JsonNode other = about.path(INDUCTIVE);
    ObjectNode known = Json.object().put(TRANSDUCTIVE, false);
    known.set("norm", other.path("norm"));
    known.set(BASELINES, about.path(BASELINES));
    return other.isObject() ? Optional.of(new Means(other.path("score"), known)) : Optional.empty();
  }

  /** Tells whether the figures are of rollouts. */
  public boolean hasReturn() {
    return json.has(RETURN + "_ci95");
  }

  /** Returns a figure, or NaN. */
  public double figure(String name) {
    return number(json.path(name));
  }

  /** Returns a value, or NaN. */
  public static double number(JsonNode value) {
    return value.isNumber() ? value.asDouble() : Double.NaN;
  }

  /** Returns the public form. */
  public Score score() {
    return new Score(this);
  }

  /** Prefers accuracy, then fewer tasks that blew up, then a low loss. */
  public boolean beats(Means other) {
    return Comparator.comparingDouble(Score::accuracy)
            .reversed()
            .thenComparingLong(Score::nonFinite)
            .thenComparingDouble(Score::loss)
            .compare(score(), other.score())
        < 0;
  }
}
