package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.QueryPass;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.SingleValues;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/** The tuned inner loop, for built-in layers and plain gradient steps. */
public final class FusedLoop {
  private final Sequence network;
  private final SingleValues singleValues = SingleValues.warning();

  private FusedLoop(Sequence network) {
    this.network = network;
  }

  /** Creates the loop for a network that has no {@link #obstacle}. */
  public static FusedLoop of(Network network) {
    if (network instanceof Sequence sequence) {
      return new FusedLoop(sequence);
    }
    throw new InputException("The fused inner loop runs only built-in networks. Use autograd.");
  }

  /** Says why this loop cannot do the work, if it cannot. */
  public static Optional<String> obstacle(Network network, InnerSettings settings) {
    Optimizer inner = settings.adaptation().optimizer();
    if (!(network instanceof Sequence sequence)) {
      return Optional.of("the network is not made of built-in layers");
    } else if (!inner.equals(Sgd.of(inner.rate()))) {
      return Optional.of("the inner optimizer is not plain gradient descent");
    }
    return FusedLayers.refused(sequence)
        .map(layer -> "the network has layers that it has no rules for, such as " + layer.name());
  }

  /** Returns the gradient of the query losses' sum with respect to the starting parameters. */
  public Update metaGradient(Parameters start, MicroBatch batch, InnerSettings settings) {
    requireNoObstacle(settings);
    batch.tasks().forEach(task -> settings.checkNorms(singleValues, network, task));
    NDManager owner = start.tensors().get(0).getManager();
    List<String> names = start.names().stream().filter(n -> !network.frozen().contains(n)).toList();
    List<QueryPass> passes = new ArrayList<>();
    List<String> moved = List.of();
    NDList sum = new NDList();
    for (List<Task> tasks : groups(batch.tasks())) {
      try (NDManager scope = owner.newSubManager();
          NDList earlier = sum) {
        Parameters part =
            new TaskGroup(network, start, tasks, settings, scope).metaGradient(passes);
        moved = List.copyOf(part.names());
        sum = Tensors.accumulate(owner, earlier, part.tensors());
      }
    }
    Parameters gradient = Parameters.of(moved, sum);
    List<NDArray> all =
        names.stream()
            .map(n -> gradient.names().contains(n) ? gradient.get(n) : start.get(n).zerosLike())
            .toList();
    return new Update(Parameters.of(names, all), QueryPass.fetch(passes));
  }

  /** Returns each task's final outcome, preceded on request by those before each step. */
  public List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, InnerSettings settings, boolean everyStep) {
    requireNoObstacle(settings);
    batch.tasks().forEach(task -> settings.checkNorms(singleValues, network, task));
    List<List<QueryPass>> results = new ArrayList<>();
    for (List<Task> tasks : groups(batch.tasks())) {
      try (NDManager scope = start.tensors().get(0).getManager().newSubManager()) {
        results.add(
            new TaskGroup(network, start, tasks, settings.firstOrder(), scope).evaluate(everyStep));
      }
    }
    return QueryPass.fetchByTask(results);
  }

  private void requireNoObstacle(InnerSettings settings) {
    Optional<String> obstacle = obstacle(network, settings);
    if (obstacle.isPresent()) {
      throw new InputException(
          "The fused inner loop cannot run, as " + obstacle.get() + ". Use autograd.");
    }
  }

  /** Cuts the tasks into runs of one shape and one number of ways. */
  private List<List<Task>> groups(List<Task> tasks) {
    List<List<Task>> groups = new ArrayList<>();
    int first = 0;
    for (int i = 1; i <= tasks.size(); i++) {
      if (i == tasks.size()
          || i - first == groupSize()
          || !form(tasks.get(i)).equals(form(tasks.get(first)))) {
        groups.add(tasks.subList(first, i));
        first = i;
      }
    }
    return groups;
  }

  /**
   * Grouped convolutions are no faster than one call a task, and their activations leave the cache.
   */
  private int groupSize() {
    return network.stages().get(0) instanceof Convolution ? 1 : 16;
  }

  private static List<Object> form(Task task) {
    return Stream.of(task.supportX(), task.supportY(), task.queryX(), task.queryY())
        .flatMap(array -> Stream.<Object>of(array.type(), array.shape(), task.classes().size()))
        .toList();
  }
}
