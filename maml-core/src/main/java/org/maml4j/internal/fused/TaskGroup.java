package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.QueryPass;
import org.maml4j.internal.fused.NetworkPass.Examples;
import org.maml4j.internal.fused.Phase.Kind;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.torch.Tensors;

/** Tasks of one shape that adapt side by side. A group is used once, and its owner frees it. */
public final class TaskGroup {
  private final List<Task> tasks;
  private final InnerSettings settings;
  private final GroupSetup setup;
  private final Examples support;
  private final Examples query;
  private final List<FusedLayer> fused;

  /** Lays out the tasks for a network that {@link FusedLayers} can run. */
  public TaskGroup(
      Sequence network,
      Parameters start,
      List<Task> tasks,
      InnerSettings settings,
      NDManager owner) {
    this.tasks = tasks;
    this.settings = settings;
    this.setup =
        new GroupSetup(
            owner,
            start,
            Arithmetic.of(start.tensors().get(0), network.bfloat16()),
            tasks.size(),
            Set.copyOf(settings.adaptation().adapted(network, start.names())),
            settings.adaptation().optimizer().rate(),
            settings.adaptation().isSecondOrder());
    DataType type = start.tensors().get(0).getDataType();
    Task first = tasks.get(0);
    for (PlainArray x : List.of(first.supportX(), first.queryX())) {
      network.checkInput(x.shape(), x.type() == DataType.UINT8 ? type : x.type());
    }
    List<List<PlainArray>> sets = List.of(each(Task::supportX), each(Task::queryX));
    Inputs inputs =
        Inputs.of(
            Tensors.interleave(owner, sets, type),
            first.supportX().shape().head(),
            network.stages().get(0));
    int ways = settings.outputsFor(first, network.classifier().outputs());
    this.support = new Examples(inputs.support(), targets(ways, each(Task::supportY), type), ways);
    this.query =
        new Examples(
            settings.inductive() ? inputs.all() : inputs.queries(),
            targets(ways, each(Task::queryY), type),
            ways);
    this.fused = FusedLayers.of(network, setup, inputs, settings.steps());
  }

  private List<PlainArray> each(Function<Task, PlainArray> part) {
    return tasks.stream().map(part).toList();
  }

  private NDArray targets(int ways, List<PlainArray> ys, DataType type) {
    Shape outputs = new Shape(ys.get(0).shape().head(), ways);
    boolean labels = Targets.areLabels(ys.get(0));
    for (PlainArray y : ys) {
      if (labels) {
        Targets.checkLabels(outputs, y);
      } else {
        Targets.checkValues(outputs, y);
      }
    }
    return Tensors.interleave(setup.manager(), List.of(ys), labels ? DataType.INT64 : type);
  }

  /**
   * Returns the meta-gradient summed over the tasks, less the parts that are always zero, and adds
   * the query pass to a list.
   */
  public Parameters metaGradient(List<QueryPass> passes) {
    NDManager owner = setup.manager();
    boolean keep = setup.secondOrder() && !settings.recompute();
    List<NetworkPass> kept = new ArrayList<>();
    for (int step = 0; step < settings.steps(); step++) {
      if (keep) {
        kept.add(support(Kind.KEPT_STEP, step));
      } else {
        support(Kind.STEP, step).close();
      }
    }
    try (NetworkPass sweep = query(settings.steps(), settings.labelSmoothing())) {
      passes.add(kept(sweep.loss()));
      sweep.backward();
    }
    for (int step = settings.steps() - 1; step >= 0 && setup.secondOrder(); step--) {
      try (NetworkPass sweep = keep ? kept.get(step) : support(Kind.REPLAY, step)) {
        sweep.correct();
      }
    }
    Map<String, NDArray> gradient = new TreeMap<>();
    fused.forEach(each -> each.collect(owner, gradient));
    return Parameters.of(gradient);
  }

  /** Returns the final query pass, preceded on request by those before each step. */
  public List<QueryPass> evaluate(boolean everyStep) {
    List<QueryPass> results = new ArrayList<>();
    for (int step = 0; step <= settings.steps(); step++) {
      if (everyStep || step == settings.steps()) {
        try (NetworkPass sweep = query(step, 0)) {
          results.add(kept(sweep.loss()));
        }
      }
      if (step < settings.steps()) {
        support(Kind.STEP, step).close();
      }
    }
    return results;
  }

  private NetworkPass support(Kind kind, int step) {
    NetworkPass sweep =
        new NetworkPass(setup.manager(), fused, support, new Phase(kind, step, 0), 0);
    sweep.backward();
    return sweep;
  }

  private NetworkPass query(int step, double smoothing) {
    long rows = settings.inductive() ? support.x().getShape().head() : 0;
    return new NetworkPass(
        setup.manager(), fused, query, new Phase(Kind.QUERY, step, rows), smoothing);
  }

  /** The result outlives this group, as the starting weights do. */
  private QueryPass kept(FusedLoss loss) {
    NDManager owner = setup.start().tensors().get(0).getManager();
    return QueryPass.ofTasks(owner, loss.losses(), loss.outputs(), each(Task::queryY));
  }
}
