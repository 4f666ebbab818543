package org.maml4j.algorithms;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.maml4j.Algorithm;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/** An algorithm on one task, in float64. */
record Bench(BatchAlgorithm algorithm, Task task, long iteration) {
  static Bench of(Algorithm algorithm, Network network, InnerSettings inner, Task task) {
    return new Bench(
        new TaskByTask(algorithm, network, inner, inner, RunningStatistics.NONE, false), task, 0);
  }

  Bench at(long later) {
    return new Bench(algorithm, task, later);
  }

  /** Returns the initial state with noise, so that no identity or zero hides a fault. */
  Map<String, PlainArray> state(long seed) {
    Map<String, PlainArray> state = algorithm.init(seed);
    return moved(state, direction(state, seed), 0.05);
  }

  static Map<String, double[]> direction(Map<String, PlainArray> state, long seed) {
    Random random = new Random(seed);
    Map<String, double[]> direction = new LinkedHashMap<>();
    state.forEach(
        (name, w) -> direction.put(name, random.doubles(w.shape().size(), -1, 1).toArray()));
    return direction;
  }

  static Map<String, PlainArray> moved(
      Map<String, PlainArray> state, Map<String, double[]> direction, double distance) {
    Map<String, PlainArray> moved = new LinkedHashMap<>(state);
    direction.forEach(
        (name, along) -> {
          double[] values = state.get(name).toDoubles();
          Arrays.setAll(values, i -> values[i] + distance * along[i]);
          moved.put(name, PlainArray.of(values, state.get(name).shape().getShape()));
        });
    return moved;
  }

  <T> T with(Map<String, PlainArray> state, Function<Parameters, T> work) {
    try (Weights weights = new Weights(state, algorithm.frozen(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      return work.apply(weights.view(scope));
    }
  }

  private MicroBatch batch() {
    return new MicroBatch(0, iteration, 0, List.of(task));
  }

  Map<String, PlainArray> gradient(Map<String, PlainArray> state) {
    return with(state, view -> algorithm.step(view, batch()).gradient().toPlain());
  }

  double trainingLoss(Map<String, PlainArray> state) {
    return with(state, view -> algorithm.step(view, batch()).outcomes().get(0).loss());
  }

  /** Returns the outcomes of testing after 0, 1, … steps. */
  List<Outcome> tested(Map<String, PlainArray> state) {
    return with(state, view -> algorithm.evaluate(view, batch(), true).get(0));
  }

  /** Returns how far the meta-gradient is from an objective's finite difference, relatively. */
  double error(long seed, ToDoubleFunction<Map<String, PlainArray>> objective) {
    Map<String, PlainArray> state = state(seed);
    Map<String, double[]> direction = direction(state, seed + 1);
    double h = 1e-7;
    double slope =
        (objective.applyAsDouble(moved(state, direction, h))
                - objective.applyAsDouble(moved(state, direction, -h)))
            / (2 * h);
    double claimed = 0;
    for (Map.Entry<String, PlainArray> part : gradient(state).entrySet()) {
      double[] values = part.getValue().toDoubles();
      for (int i = 0; i < values.length; i++) {
        claimed += values[i] * direction.get(part.getKey())[i];
      }
    }
    return Math.abs(claimed - slope) / Math.max(0.1, Math.abs(slope));
  }
}
