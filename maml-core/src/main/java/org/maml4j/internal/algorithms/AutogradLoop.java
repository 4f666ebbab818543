package org.maml4j.internal.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.torch.Tensors;

/** The inner loop as a researcher writes it, one task at a time, for any network. */
public final class AutogradLoop implements InnerLoop {
  private final Network network;

  /** Creates the loop. */
  public AutogradLoop(Network network) {
    this.network = network;
  }

  @Override
  public Update metaGradient(Parameters start, MicroBatch batch, Protocol protocol) {
    NDManager owner = start.tensors().get(0).getManager();
    List<String> names = start.names().stream().filter(n -> !network.frozen().contains(n)).toList();
    List<Outcome> outcomes = new ArrayList<>();
    NDList sum = new NDList();
    for (Task task : batch.tasks()) {
      Context context = batch.context(outcomes.size());
      try (Learner learner = Learner.of(network, start, protocol.adaptation(), context);
          NDList earlier = sum) {
        for (int step = 0; step < protocol.steps(); step++) {
          adapt(learner, task);
        }
        NDArray outputs = query(learner, task, protocol);
        NDArray loss = loss(outputs, task.queryY(), protocol.labelSmoothing());
        List<NDArray> gradient = learner.metaGradient(loss).tensors();
        sum = Tensors.accumulate(owner, earlier, gradient);
        outcomes.add(new Outcome(Tensors.scalar(loss), PlainArray.of(outputs), task.queryY()));
      }
    }
    return new Update(Parameters.of(names, sum), outcomes);
  }

  @Override
  public List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, Protocol protocol, boolean everyStep) {
    Adaptation adaptation = protocol.adaptation().firstOrder();
    List<List<Outcome>> results = new ArrayList<>();
    for (Task task : batch.tasks()) {
      List<Outcome> outcomes = new ArrayList<>();
      try (Learner learner = Learner.of(network, start, adaptation, Context.testing())) {
        for (int step = 0; step < protocol.steps(); step++) {
          if (everyStep) {
            outcomes.add(judge(learner, task, protocol));
          }
          adapt(learner, task);
        }
        outcomes.add(judge(learner, task, protocol));
      }
      results.add(outcomes);
    }
    return results;
  }

  private static void adapt(Learner learner, Task task) {
    // Left open, these would hold the activations of layers that do not adapt, at every step.
    try (NDArray outputs = learner.forward(task.supportX());
        NDArray loss = loss(outputs, task.supportY(), 0)) {
      learner.adapt(loss);
    }
  }

  private static NDArray query(Learner learner, Task task, Protocol protocol) {
    return protocol.inductive()
        ? learner.forward(task.queryX(), task.supportX())
        : learner.forward(task.queryX());
  }

  private static Outcome judge(Learner learner, Task task, Protocol protocol) {
    try (NDArray outputs = query(learner, task, protocol);
        NDArray loss = loss(outputs, task.queryY(), 0)) {
      return new Outcome(Tensors.scalar(loss), PlainArray.of(outputs), task.queryY());
    }
  }

  private static NDArray loss(NDArray outputs, PlainArray targets, double smoothing) {
    return Targets.areLabels(targets)
        ? Losses.crossEntropy(outputs, targets, smoothing)
        : Losses.meanSquaredError(outputs, targets);
  }
}
