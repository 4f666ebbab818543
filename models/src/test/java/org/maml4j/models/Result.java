package org.maml4j.models;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** A batch's outcomes, and its meta-gradient as a mean over the tasks. */
record Result(List<Outcome> outcomes, Map<String, double[]> gradient) {
  static Result of(
      InnerLoop loop,
      Map<String, PlainArray> weights,
      List<Task> tasks,
      InnerSettings protocol,
      DataType type) {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      Update update =
          loop.metaGradient(
              upload(manager, weights, type), new MicroBatch(0, 0, 0, tasks), protocol);
      Result result = new Result(update.outcomes(), new TreeMap<>());
      result.add(update.gradient(), tasks.size());
      return result;
    }
  }

  static Parameters upload(NDManager manager, Map<String, PlainArray> weights, DataType type) {
    return Parameters.of(
        weights.keySet(),
        weights.values().stream().map(value -> Tensors.upload(manager, value, type)).toList());
  }

  /** Adds a share of the mean over this many tasks. */
  void add(Parameters term, int tasks) {
    term.toPlain()
        .forEach(
            (name, value) -> {
              double[] elements = value.toDoubles();
              double[] mean = gradient.computeIfAbsent(name, absent -> new double[elements.length]);
              Arrays.setAll(mean, i -> mean[i] + elements[i] / tasks);
            });
  }
}
