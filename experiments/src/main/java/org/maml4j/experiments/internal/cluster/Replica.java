package org.maml4j.experiments.internal.cluster;

import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.setup.Computing;
import org.maml4j.experiments.internal.setup.DataSets;
import org.maml4j.experiments.internal.setup.Options;
import org.maml4j.experiments.internal.setup.Trainer;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.TaskRange;
import org.maml4j.internal.outer.Threads;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.tasksets.Split;

/**
 * A run's data, network and algorithm on another machine. It holds no weights, and many threads may
 * use it at once; each computes its own share.
 */
public final class Replica implements AutoCloseable {
  private final DataSets.Opened data;
  private final BatchAlgorithm algorithm;
  private final Hardware hardware;
  private final Threads threads;

  private Replica(DataSets.Opened data, Settings settings) {
    this.data = data;
    this.algorithm = Trainer.algorithm(data.tasksets(), settings);
    this.hardware = Computing.hardware(settings);
    this.threads =
        new Threads(algorithm, Computing.plan(settings), hardware, settings.get(DataSets.SEED));
  }

  /** Follows a recipe, or says how this machine's data or code differs. */
  public static Replica of(Recipe recipe) {
    DataSets.Opened data = recipe.open();
    try {
      return new Replica(data, Options.resolve(recipe.config().with("workers", 1)));
    } catch (RuntimeException e) {
      data.close();
      throw e;
    }
  }

  /** Sums the meta-gradients of a split's tasks at this state. */
  public Share sum(Map<String, PlainArray> state, Split split, TaskRange range) {
    try (Weights weights = upload(state);
        NDManager scope = Torch.newManager(weights.device())) {
      BatchExecutor.Sum sum =
          threads.sum(scope, weights, new SplitTasks(data.tasksets(), split), range);
      return new Share(PlainArray.of(sum.packed()), sum.outcomes(), sum.samplingNanos());
    }
  }

  /** Tests this state on a split's tasks, as {@link BatchExecutor#evaluate} does. */
  public List<List<Outcome>> evaluate(
      Map<String, PlainArray> state, Split split, TaskRange range, boolean everyStep) {
    try (Weights weights = upload(state)) {
      return threads.evaluate(weights, new SplitTasks(data.tasksets(), split), range, everyStep);
    }
  }

  private Weights upload(Map<String, PlainArray> state) {
    return new Weights(
        state,
        algorithm.frozen(),
        algorithm.averaged(),
        hardware.precision(),
        hardware.devices().get(0));
  }

  @Override
  public void close() {
    threads.close();
    data.close();
  }
}
