package org.maml4j.experiments.internal.scores;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.formats.internal.files.Json;

/** Queries in ten bins by the probability of their prediction, with how often that was right. */
public final class Calibration {
  private static final int BINS = 10;

  private final long[] counts = new long[BINS];
  private final long[] right = new long[BINS];
  private final double[] probabilities = new double[BINS];

  /** One bin's means. */
  public record Bin(double probability, double accuracy) {}

  /** Adds a query, unless its probability is not a number. */
  void add(double probability, boolean correct) {
    if (probability >= 0) {
      int bin = Math.min(BINS - 1, (int) (probability * BINS));
      counts[bin]++;
      right[bin] += correct ? 1 : 0;
      probabilities[bin] += probability;
    }
  }

  /** Adds the queries of what {@link #toJson} gave. */
  public void add(JsonNode stored) {
    for (int bin = 0; bin < BINS; bin++) {
      counts[bin] += stored.path(bin).path("queries").asLong();
      right[bin] += stored.path(bin).path("right").asLong();
      probabilities[bin] += stored.path(bin).path("probability_sum").asDouble();
    }
  }

  /** Returns the bins that have at least so many queries. */
  public List<Bin> bins(int fewest) {
    return IntStream.range(0, BINS)
        .filter(bin -> counts[bin] >= fewest)
        .mapToObj(
            bin -> new Bin(probabilities[bin] / counts[bin], (double) right[bin] / counts[bin]))
        .toList();
  }

  /** Returns the expected calibration error (Guo et al., 2017): the mean gap, over the queries. */
  public double error() {
    return IntStream.range(0, BINS)
            .mapToDouble(bin -> Math.abs(probabilities[bin] - right[bin]))
            .sum()
        / Arrays.stream(counts).sum();
  }

  JsonNode toJson() {
    ArrayNode json = Json.object().arrayNode();
    for (int bin = 0; bin < BINS; bin++) {
      json.addObject()
          .put("queries", counts[bin])
          .put("right", right[bin])
          .put("probability_sum", probabilities[bin]);
    }
    return json;
  }
}
