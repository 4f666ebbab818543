package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.algorithms.Outcome;
import org.maml4j.internal.algorithms.Protocol;
import org.maml4j.internal.algorithms.Update;
import org.maml4j.internal.fused.Phase.Kind;
import org.maml4j.internal.fused.Sweep.Examples;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.torch.Tensors;

/** Tasks of one shape that adapt side by side. A group is used once, and its owner frees it. */
final class Group {
  private final List<Task> tasks;
  private final Protocol protocol;
  private final Setting setting;
  private final Examples support;
  private final Examples query;
  private final List<Lane> lanes;

  Group(Sequence network, Parameters start, List<Task> tasks, Protocol protocol, NDManager owner) {
    this.tasks = tasks;
    this.protocol = protocol;
    this.setting =
        new Setting(
            owner,
            start,
            tasks.size(),
            Set.copyOf(protocol.adaptation().adapted(network, start.names())),
            protocol.adaptation().optimizer().rate(),
            protocol.adaptation().isSecondOrder());
    this.support = upload(network, Task::supportX, Task::supportY);
    Examples queries = upload(network, Task::queryX, Task::queryY);
    this.query =
        protocol.inductive() ? new Examples(support.x().concat(queries.x()), queries.y()) : queries;
    this.lanes = Lanes.of(network.layers(), setting, support.x(), protocol.steps());
  }

  private Examples upload(
      Sequence network, Function<Task, PlainArray> inputs, Function<Task, PlainArray> targets) {
    Shape shape = inputs.apply(tasks.get(0)).shape();
    network.checkInput(shape);
    Shape outputs = new Shape(shape.head(), network.classifier().outputs());
    List<PlainArray> ys = tasks.stream().map(targets).toList();
    boolean labels = Targets.areLabels(ys.get(0));
    for (PlainArray y : ys) {
      if (labels) {
        Targets.checkLabels(outputs, y);
      } else {
        Targets.checkValues(outputs, y);
      }
    }
    DataType type = setting.start().tensors().get(0).getDataType();
    NDArray x = Tensors.interleave(setting.manager(), tasks.stream().map(inputs).toList(), type);
    return new Examples(
        x.reshape(shape.head(), -1),
        Tensors.interleave(setting.manager(), ys, labels ? DataType.INT64 : type));
  }

  /** Returns the meta-gradient summed over the tasks. */
  Update metaGradient() {
    NDManager owner = setting.manager();
    Deque<Sweep> steps = new ArrayDeque<>();
    for (int step = 0; step < protocol.steps(); step++) {
      Sweep sweep = adapt(step);
      if (setting.secondOrder()) {
        steps.push(sweep);
      } else {
        sweep.close();
      }
    }
    List<Outcome> outcomes;
    try (Sweep sweep = query(protocol.steps(), protocol.labelSmoothing())) {
      outcomes = outcomes(sweep.loss());
      sweep.backward();
    }
    while (!steps.isEmpty()) {
      try (Sweep sweep = steps.pop()) {
        sweep.correct();
      }
    }
    Map<String, NDArray> gradient = new HashMap<>();
    lanes.forEach(lane -> lane.collect(owner, gradient));
    for (String name : setting.start().names()) {
      NDArray like = setting.start().get(name);
      gradient.computeIfAbsent(name, n -> owner.zeros(like.getShape(), like.getDataType()));
    }
    return new Update(Parameters.of(gradient), outcomes);
  }

  /** Returns each task's final outcome, preceded on request by those before each step. */
  List<List<Outcome>> evaluate(boolean everyStep) {
    List<List<Outcome>> results = new ArrayList<>();
    tasks.forEach(task -> results.add(new ArrayList<>()));
    for (int step = 0; step <= protocol.steps(); step++) {
      if (everyStep || step == protocol.steps()) {
        try (Sweep sweep = query(step, 0)) {
          List<Outcome> outcomes = outcomes(sweep.loss());
          for (int i = 0; i < outcomes.size(); i++) {
            results.get(i).add(outcomes.get(i));
          }
        }
      }
      if (step < protocol.steps()) {
        adapt(step).close();
      }
    }
    return results;
  }

  private Sweep adapt(int step) {
    Sweep sweep = new Sweep(setting.manager(), lanes, support, new Phase(Kind.ADAPT, step, 0), 0);
    sweep.backward();
    return sweep;
  }

  private Sweep query(int step, double smoothing) {
    long rows = protocol.inductive() ? support.x().getShape().head() : 0;
    return new Sweep(setting.manager(), lanes, query, new Phase(Kind.QUERY, step, rows), smoothing);
  }

  private List<Outcome> outcomes(Loss loss) {
    double[] losses = PlainArray.of(loss.losses()).toDoubles();
    PlainArray all = PlainArray.of(loss.outputs());
    ByteBuffer bytes = all.bytes();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < losses.length; i++) {
      byte[] own = new byte[bytes.capacity() / losses.length];
      bytes.get(own);
      PlainArray outputs = PlainArray.wrap(own, all.type(), all.shape().slice(1).getShape());
      outcomes.add(new Outcome(losses[i], outputs, tasks.get(i).queryY()));
    }
    return outcomes;
  }
}
