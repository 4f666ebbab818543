package org.maml4j.internal.simd;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.layers.Masking;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.SingleValues;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace;
import org.maml4j.kernels.internal.Workspace.Scope;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/**
 * The fused inner loop on our own kernels, in float32. Weights and gradients are arrays in the form
 * of its {@link #packing}. Many threads may call it at once.
 */
public final class SimdLoop {
  /** The most tasks whose inputs are held at once. */
  private static final int GROUP = 16;

  private final Sequence source;
  private final SimdNetwork network;
  private final Kernels kernels;
  private final SingleValues singleValues = SingleValues.warning();
  private final Deque<Workspace> idle = new ConcurrentLinkedDeque<>();

  /**
   * Creates the loop for a network that has no {@link #obstacle}, once its kernels are compiled.
   */
  public SimdLoop(Sequence source) {
    this(source, SimdNetwork.vectorKernels(source.stages()));
  }

  /** Creates it on other kernels. */
  public SimdLoop(Sequence source, Kernels kernels) {
    this.source = source;
    this.network = new SimdNetwork(source);
    this.kernels = kernels;
  }

  /** Says why this loop cannot do the work, if it cannot. */
  public static Optional<String> obstacle(Network network, InnerSettings settings) {
    Optimizer inner = settings.adaptation().optimizer();
    if (!(network instanceof Sequence sequence)) {
      return Optional.of("the network is not made of built-in layers");
    } else if (!inner.equals(Sgd.of(inner.rate()))) {
      return Optional.of("the inner optimizer is not plain gradient descent");
    }
    return new SimdNetwork(sequence)
        .obstacle()
        .or(
            () ->
                sequence.stages().stream()
                    .flatMap(Operation::parts)
                    .filter(Masking.class::isInstance)
                    .findFirst()
                    .map(layer -> "the network has dropout"));
  }

  /** Returns the network. */
  public Sequence network() {
    return source;
  }

  /** Returns the kernels. */
  public Kernels kernels() {
    return kernels;
  }

  /** Returns where the parameters lie. */
  public Packing packing() {
    return network.packing();
  }

  /** Adds the tasks' meta-gradients to a sum, one after the other. */
  public List<Outcome> metaGradient(
      float[] start, List<Task> tasks, InnerSettings settings, float[] sum) {
    return each(start, tasks, settings, sum, SimdTask::metaGradient, SimdTask::finish);
  }

  /** Returns each task's final outcome, preceded on request by those before each step. */
  public List<List<Outcome>> evaluate(
      float[] start, List<Task> tasks, InnerSettings settings, boolean everyStep) {
    return each(
        start,
        tasks,
        settings.firstOrder(),
        new float[0],
        (task, scope) -> task.evaluate(scope, everyStep),
        task -> {});
  }

  private <T> List<T> each(
      float[] start,
      List<Task> tasks,
      InnerSettings settings,
      float[] sum,
      BiFunction<SimdTask, Scope, T> work,
      Consumer<SimdTask> finish) {
    List<Packing.Part> adapted =
        settings.adaptation().adapted(source, packing().names()).stream()
            .map(packing()::part)
            .toList();
    for (Task task : tasks) {
      int outputs = settings.outputsFor(task, source.classifier().outputs());
      check(task.supportX(), task.supportY(), outputs);
      check(task.queryX(), task.queryY(), outputs);
      settings.checkNorms(singleValues, source, task);
    }
    // A first dense layer's weights, and then its gradient, stay in the cache for a whole group.
    int together = network.firstDense().isPresent() ? GROUP : 1;
    // After a failure the workspace is dropped, with whatever it has lent.
    Workspace workspace =
        Objects.requireNonNullElseGet(idle.pollLast(), () -> new Workspace(kernels));
    List<T> results = new ArrayList<>();
    for (int first = 0; first < tasks.size(); first += together) {
      try (Scope shared = workspace.scope()) {
        TaskSetting setting = new TaskSetting(shared, network, settings, adapted, start, sum);
        List<SimdTask> group =
            tasks.subList(first, Math.min(tasks.size(), first + together)).stream()
                .map(task -> new SimdTask(setting, task))
                .toList();
        for (SimdTask task : group) {
          try (Scope own = shared.scope()) {
            results.add(work.apply(task, own));
          }
        }
        group.forEach(finish);
      }
    }
    idle.addLast(workspace);
    return results;
  }

  private void check(PlainArray x, PlainArray y, int used) {
    source.checkInput(x.shape(), x.type() == DataType.UINT8 ? DataType.FLOAT32 : x.type());
    Shape outputs = new Shape(x.shape().head(), used);
    if (Targets.areLabels(y)) {
      Targets.checkLabels(outputs, y);
    } else {
      Targets.checkValues(outputs, y);
    }
  }
}
