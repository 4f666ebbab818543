package org.maml4j.experiments.internal.scores;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.maml4j.Task;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.batches.Outcome;

/** Which classes are taken for which, and how sure the predictions are. */
public final class Mistakes {
  private static final int MOST_PAIRS = 10;

  private final List<String> names;
  private final Calibration calibration = new Calibration();
  private final Map<Integer, Long> queries = new HashMap<>();
  private final Map<Pair, Long> confusions = new HashMap<>();

  private record Pair(int truth, int guess) {}

  /** Takes the names of the data set's classes. */
  public Mistakes(List<String> names) {
    this.names = names;
  }

  /** Adds a task of classes. Where it does not say which they are, only its calibration counts. */
  public void add(Task task, Outcome outcome) {
    double[] logits = outcome.outputs().toDoubles();
    long[] labels = outcome.targets().toLongs();
    int ways = logits.length / labels.length;
    List<Integer> classes = task.classes();
    for (int i = 0; i < labels.length; i++) {
      double[] own = Arrays.copyOfRange(logits, i * ways, (i + 1) * ways);
      int guess = IntStream.range(0, ways).reduce(0, (a, b) -> own[b] > own[a] ? b : a);
      double sum = Arrays.stream(own).map(logit -> StrictMath.exp(logit - own[guess])).sum();
      calibration.add(1 / sum, guess == labels[i]);
      if (guess < classes.size() && labels[i] < classes.size() && !Double.isNaN(sum)) {
        int truth = classes.get((int) labels[i]);
        queries.merge(truth, 1L, Long::sum);
        if (guess != labels[i]) {
          confusions.merge(new Pair(truth, classes.get(guess)), 1L, Long::sum);
        }
      }
    }
  }

  /** Returns {@code calibration}, and the most frequent {@code confusions}. */
  public Map<String, JsonNode> toJson() {
    ArrayNode pairs = Json.object().arrayNode();
    confusions.entrySet().stream()
        .sorted(
            Comparator.comparingLong((Map.Entry<Pair, Long> each) -> -each.getValue())
                .thenComparingInt(each -> each.getKey().truth())
                .thenComparingInt(each -> each.getKey().guess()))
        .limit(MOST_PAIRS)
        .forEach(
            each ->
                pairs
                    .addObject()
                    .put("class", name(each.getKey().truth()))
                    .put("taken_for", name(each.getKey().guess()))
                    .put("count", each.getValue())
                    .put("queries", queries.get(each.getKey().truth())));
    return new TreeMap<>(Map.of("calibration", calibration.toJson(), "confusions", pairs));
  }

  private String name(int index) {
    return index >= 0 && index < names.size() ? names.get(index) : "class " + index;
  }
}
