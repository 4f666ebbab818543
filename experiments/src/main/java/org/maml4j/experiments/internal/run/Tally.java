package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.experiments.Metric;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.scores.Student;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.batches.Outcome;

/**
 * Adds up tasks in constant memory. A checkpoint stores it, and adding goes on to the same bits.
 */
final class Tally {
  private static final Set<String> BUILT_IN =
      Set.of(
          "loss",
          "accuracy",
          "top3",
          "top5",
          "tasks",
          "norm",
          "lr",
          "grad_norm",
          "data_ms",
          "step_ms");

  private final Map<String, Metric> metrics;
  private final Map<String, Moments> sums = new LinkedHashMap<>();

  /** Welford's running mean and sum of squared deviations, over the finite values. */
  private static final class Moments {
    private long count;
    private long nonFinite;
    private double mean;
    private double squares;

    void add(double value) {
      if (!Double.isFinite(value)) {
        nonFinite++;
        return;
      }
      count++;
      double deviation = value - mean;
      mean += deviation / count;
      squares += deviation * (value - mean);
    }

    double mean() {
      return count == 0 ? Double.NaN : mean;
    }

    double interval() {
      return count < 2 ? Double.NaN : Student.halfWidth(squares / (count - 1) / count, count - 1.0);
    }
  }

  Tally(Map<String, Metric> metrics) {
    this.metrics = metrics;
  }

  /** Refuses names that would be mistaken for another figure. */
  static void checkNames(Set<String> names) {
    for (String name : names) {
      if (name.isBlank() || BUILT_IN.contains(name) || name.matches("(.*_)?(ci95|non_finite)")) {
        throw new InputException(
            "A metric cannot be named \"%s\", which is empty or taken. Rename it.".formatted(name));
      }
    }
  }

  void add(Outcome outcome) {
    add("loss", outcome.loss());
    if (outcome.isReturn()) {
      add(Means.RETURN, -outcome.loss());
    } else if (outcome.hasLabels()) {
      add("accuracy", outcome.accuracy(1));
      addTop("top3", 3, outcome);
      addTop("top5", 5, outcome);
    }
    metrics.forEach((name, metric) -> add(name, metric.of(outcome.outputs(), outcome.targets())));
  }

  /**
   * The figure exists once a task has had more than k ways, and is then a mean over all tasks, as
   * the accuracy is. In the others, every label is among the k highest.
   */
  private void addTop(String name, int k, Outcome outcome) {
    if (sums.containsKey(name)) {
      add(name, outcome.accuracy(k));
    } else if (outcome.outputs().shape().tail() > k) {
      for (long earlier = tasks() - 1; earlier > 0; earlier--) {
        add(name, 1);
      }
      add(name, outcome.accuracy(k));
    }
  }

  void add(String name, double value) {
    sums.computeIfAbsent(name, unused -> new Moments()).add(value);
  }

  /** Sets a figure of which only the latest value counts. */
  void set(String name, double value) {
    Moments only = new Moments();
    only.add(value);
    sums.put(name, only);
  }

  long tasks() {
    Moments loss = sums.get("loss");
    return loss == null ? 0 : loss.count + loss.nonFinite;
  }

  Means score() {
    Moments accuracy = sums.getOrDefault("accuracy", new Moments());
    Moments loss = sums.getOrDefault("loss", new Moments());
    ObjectNode figures = Json.object();
    put(figures, "accuracy", accuracy.mean());
    put(figures, "ci95", accuracy.interval());
    put(figures, "loss", loss.mean());
    put(figures, "loss_ci95", loss.interval());
    figures.put("tasks", tasks()).put("non_finite", loss.nonFinite);
    sums.forEach(
        (name, sum) -> {
          put(figures, name, sum.mean());
          if (sum.nonFinite > 0 && !name.equals("loss")) {
            figures.put(name + "_non_finite", sum.nonFinite);
          }
        });
    // A metric of the caller's may have this name in a run without rewards.
    if (sums.containsKey(Means.RETURN) && !metrics.containsKey(Means.RETURN)) {
      put(figures, Means.RETURN + "_ci95", loss.interval());
    }
    return new Means(figures);
  }

  private static void put(ObjectNode figures, String name, double value) {
    figures.put(name, Double.isFinite(value) ? Double.valueOf(value) : null);
  }

  void clear() {
    sums.clear();
  }

  JsonNode toJson() {
    ObjectNode json = Json.object();
    sums.forEach(
        (name, sum) ->
            json.putObject(name)
                .put("count", sum.count)
                .put("non_finite", sum.nonFinite)
                .put("mean", sum.mean)
                .put("squares", sum.squares));
    return json;
  }

  /** Takes back what {@link #toJson} gave. */
  void load(JsonNode json) {
    clear();
    json.forEachEntry(
        (name, stored) -> {
          Moments sum = new Moments();
          sum.count = stored.path("count").asLong();
          sum.nonFinite = stored.path("non_finite").asLong();
          sum.mean = stored.path("mean").asDouble();
          sum.squares = stored.path("squares").asDouble();
          sums.put(name, sum);
        });
  }
}
