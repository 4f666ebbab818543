package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import org.maml4j.experiments.Score;

/** The figures of a {@link Score} as JSON holds them, with null for what is not finite. */
public record Means(JsonNode json) {
  /** Returns a figure, or NaN. */
  public double figure(String name) {
    return number(json.path(name));
  }

  /** Returns a value, or NaN. */
  public static double number(JsonNode value) {
    return value.isNumber() ? value.asDouble() : Double.NaN;
  }

  Score score() {
    return new Score(this);
  }

  /** Prefers accuracy, then fewer tasks that blew up, then a low loss. */
  boolean beats(Means other) {
    return Comparator.comparingDouble(Score::accuracy)
            .reversed()
            .thenComparingLong(Score::nonFinite)
            .thenComparingDouble(Score::loss)
            .compare(score(), other.score())
        < 0;
  }
}
