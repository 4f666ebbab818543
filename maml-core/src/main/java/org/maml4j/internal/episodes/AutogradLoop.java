package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.InnerLoop;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.QueryPass;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.layers.SingleValues;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;

/** The inner loop as a researcher writes it, one task at a time, for any network. */
public final class AutogradLoop implements InnerLoop {
  private final Network network;
  private final SingleValues byBatch = SingleValues.warning();

  /** One task's meta-gradient, and its query pass. */
  private record Share(Parameters gradient, QueryPass queries) {}

  /** Creates the loop. */
  public AutogradLoop(Network network) {
    this.network = network;
  }

  @Override
  public Update metaGradient(Parameters start, MicroBatch batch, InnerSettings inner) {
    NDManager owner = start.tensors().get(0).getManager();
    List<String> names = start.names().stream().filter(n -> !network.frozen().contains(n)).toList();
    List<QueryPass> passes = new ArrayList<>();
    NDList sum = new NDList();
    for (Task task : batch.tasks()) {
      Context context = batch.context(passes.size()).with(byBatch);
      try (NDManager scope = owner.newSubManager();
          NDList earlier = sum) {
        Share one =
            inner.recompute() && inner.adaptation().isSecondOrder()
                ? recomputing(scope, start, task, inner, context)
                : direct(scope, start, task, inner, context, inner.steps());
        sum = Tensors.accumulate(owner, earlier, one.gradient().tensors());
        one.queries().values().attach(owner);
        passes.add(one.queries());
      }
    }
    return new Update(Parameters.of(names, sum), QueryPass.fetch(passes));
  }

  /** Takes some steps, and differentiates the query loss through them. */
  private Share direct(
      NDManager owner,
      Parameters start,
      Task task,
      InnerSettings inner,
      Context context,
      int steps) {
    try (Learner learner = Learner.of(network, start, inner.adaptation(), context)) {
      for (int step = 0; step < steps; step++) {
        adapt(learner, task);
      }
      NDArray outputs = query(learner, task, inner);
      NDArray loss = Targets.loss(outputs, task.queryY(), inner.labelSmoothing());
      QueryPass queries = QueryPass.of(owner, loss, outputs, task.queryY());
      return new Share(keep(owner, learner.metaGradient(loss)), queries);
    }
  }

  /** Keeps only each step's weights, and applies the chain rule to one step at a time. */
  private Share recomputing(
      NDManager owner, Parameters start, Task task, InnerSettings inner, Context context) {
    Adaptation adaptation = inner.adaptation();
    if (!adaptation.optimizer().slots().isEmpty()) {
      throw new InputException(
          "Inner steps can be recomputed only for an inner optimizer without state.");
    }
    List<Parameters> path = new ArrayList<>(List.of(start));
    for (int step = 0; step < inner.steps(); step++) {
      try (Learner learner =
          Learner.of(network, path.get(step), adaptation.firstOrder(), context.afterSteps(step))) {
        adapt(learner, task);
        Parameters next = learner.parameters();
        path.add(Parameters.of(next.names(), Autograd.constants(owner, next.tensors())));
      }
    }
    int last = inner.steps();
    Share query = direct(owner, path.get(last), task, inner, context.afterSteps(last), 0);
    Parameters v = query.gradient();
    for (int step = last - 1; step >= 0; step--) {
      try (Learner learner =
              Learner.of(network, path.get(step), adaptation, context.afterSteps(step));
          NDList later = new NDList(v.tensors())) {
        adapt(learner, task);
        NDArray along = Autograd.dot(learner.parameters().select(v.names()).tensors(), later);
        v = keep(owner, learner.metaGradient(along));
      }
    }
    return new Share(v, query.queries());
  }

  private static Parameters keep(NDManager owner, Parameters tensors) {
    return Parameters.of(tensors.names(), Tensors.share(owner, tensors.tensors()));
  }

  @Override
  public List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, InnerSettings inner, boolean everyStep) {
    Adaptation adaptation = inner.adaptation().firstOrder();
    NDManager owner = start.tensors().get(0).getManager();
    List<List<QueryPass>> results = new ArrayList<>();
    for (Task task : batch.tasks()) {
      List<QueryPass> passes = new ArrayList<>();
      try (Learner learner =
          Learner.of(network, start, adaptation, Context.testing().with(byBatch))) {
        for (int step = 0; step < inner.steps(); step++) {
          if (everyStep) {
            passes.add(judge(owner, learner, task, inner));
          }
          adapt(learner, task);
        }
        passes.add(judge(owner, learner, task, inner));
      }
      results.add(passes);
    }
    return QueryPass.fetchByTask(results);
  }

  private static void adapt(Learner learner, Task task) {
    // Left open, these would hold the activations of layers that do not adapt, at every step.
    try (NDArray outputs = learner.forward(task.supportX());
        NDArray loss = Targets.loss(outputs, task.supportY(), 0)) {
      learner.adapt(loss);
    }
  }

  private static NDArray query(Learner learner, Task task, InnerSettings inner) {
    return inner.inductive()
        ? learner.forward(task.queryX(), task.supportX())
        : learner.forward(task.queryX());
  }

  private static QueryPass judge(NDManager owner, Learner learner, Task task, InnerSettings inner) {
    try (NDArray outputs = query(learner, task, inner);
        NDArray loss = Targets.loss(outputs, task.queryY(), 0)) {
      return QueryPass.of(owner, loss, outputs, task.queryY());
    }
  }
}
