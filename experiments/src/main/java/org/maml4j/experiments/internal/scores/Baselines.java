package org.maml4j.experiments.internal.scores;

import ai.djl.ndarray.types.DataType;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.batches.Outcome;

/**
 * What tasks of classes give without any learning: by chance, and by the raw inputs' class means.
 */
public final class Baselines {
  private final SummaryStatistics chance = new SummaryStatistics();
  private final SummaryStatistics nearest = new SummaryStatistics();

  /** Adds a task. Inputs that are indices, such as tokens, have no mean. */
  public void add(Task task) {
    chance.addValue(1.0 / task.ways());
    if (task.supportX().type() != DataType.INT64) {
      nearest.addValue(new Outcome(0, closeness(task), task.queryY()).accuracy(1));
    }
  }

  /** Returns minus each query's squared distance from each class's mean. */
  private static PlainArray closeness(Task task) {
    double[] support = task.supportX().toDoubles();
    double[] queries = task.queryX().toDoubles();
    long[] labels = task.supportY().toLongs();
    int ways = task.ways();
    int size = support.length / labels.length;
    int[] counts = new int[ways];
    double[][] means = new double[ways][size];
    Arrays.stream(labels).forEach(label -> counts[(int) label]++);
    for (int i = 0; i < labels.length; i++) {
      double[] mean = means[(int) labels[i]];
      double share = 1.0 / counts[(int) labels[i]];
      for (int j = 0; j < size; j++) {
        mean[j] += share * support[i * size + j];
      }
    }
    double[] logits = new double[queries.length / size * ways];
    for (int i = 0; i < logits.length; i++) {
      double[] mean = means[i % ways];
      int start = i / ways * size;
      double sum = counts[i % ways] > 0 ? 0 : Double.NEGATIVE_INFINITY;
      for (int j = 0; j < size; j++) {
        double gap = queries[start + j] - mean[j];
        sum -= gap * gap;
      }
      logits[i] = sum;
    }
    return PlainArray.of(logits, logits.length / ways, ways);
  }

  /** Returns the accuracies under the keys of a result; null where there is none. */
  public JsonNode toJson() {
    long tasks = nearest.getN();
    return Json.object()
        .put("chance", chance.getN() > 0 ? Double.valueOf(chance.getMean()) : null)
        .put("nearest_mean", tasks > 0 ? Double.valueOf(nearest.getMean()) : null)
        .put(
            "nearest_mean_ci95",
            tasks > 1
                ? Double.valueOf(Student.halfWidth(nearest.getVariance() / tasks, tasks - 1.0))
                : null);
  }
}
