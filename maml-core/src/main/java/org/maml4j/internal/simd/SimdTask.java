package org.maml4j.internal.simd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.simd.SimdLayer.Back;
import org.maml4j.internal.simd.SimdLayer.Call;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * MAML's inner loop on one task, without a graph. The steps are plain passes, and the queries'
 * gradient v goes back through each by {@code v ← v − α H v}.
 */
final class SimdTask {
  private final TaskSetting setting;
  private final InnerSettings inner;
  private final Task task;
  private final TaskFront front;
  private final List<SimdLayer> layers;

  /** The weights of those layers lie from here to the end. A task's arrays hold nothing before. */
  private final int from;

  private final int end;

  private record Step(Scope scope, PassChain chain, SimdLoss loss) {}

  SimdTask(TaskSetting setting, Task task) {
    List<SimdLayer> all = setting.network.layers();
    this.setting = setting;
    this.inner = setting.inner;
    this.task = task;
    this.front = setting.front(task);
    this.layers = all.subList(front.layers(), all.size());
    this.from = setting.network.start(front.layers());
    this.end = setting.network.packing().size();
  }

  /** Adds the meta-gradient to the setting's sum, but for what {@link #finish} adds. */
  Outcome metaGradient(Scope scope) {
    boolean secondOrder = inner.adaptation().isSecondOrder();
    boolean keep = secondOrder && !inner.recompute();
    float[] gradient = scope.take(end);
    List<float[]> earlier = new ArrayList<>();
    List<Step> kept = new ArrayList<>();
    float[] weights = setting.start;
    for (int step = 0; step < inner.steps(); step++) {
      Step pass = support(weights, step, gradient, true);
      if (keep) {
        kept.add(pass);
      } else {
        pass.scope.close();
      }
      if (secondOrder) {
        earlier.add(weights);
      }
      weights = descend(secondOrder || step == 0 ? copy(scope, weights) : weights, gradient);
    }
    float[] v = cleared(scope.take(end));
    Outcome outcome;
    try (Scope own = scope.scope()) {
      Call call = TaskSetting.call(own, weights, front.queries());
      Step pass = forward(call, inner.steps(), true, inner.labelSmoothing());
      outcome = pass.loss.outcome();
      front.seed(
          pass.chain.backward(pass.loss.gradient(), new Back(turned(own, weights), v, true)));
    }
    for (int step = earlier.size() - 1; step >= 0; step--) {
      correct(
          keep ? kept.get(step) : support(earlier.get(step), step, gradient, false), v, gradient);
    }
    scope.kernels().add(setting.sum, from, 1, v, from, end - from);
    return outcome;
  }

  /** Adds the meta-gradient of the leading layers. */
  void finish() {
    front.finish();
  }

  /** Returns the final outcome, preceded on request by those before each step. */
  List<Outcome> evaluate(Scope scope, boolean everyStep) {
    List<Outcome> outcomes = new ArrayList<>();
    float[] gradient = scope.take(end);
    float[] weights = setting.start;
    for (int step = 0; step <= inner.steps(); step++) {
      if (everyStep || step == inner.steps()) {
        try (Scope own = scope.scope()) {
          outcomes.add(
              forward(TaskSetting.call(own, weights, front.queries()), step, true, 0)
                  .loss
                  .outcome());
        }
      }
      if (step < inner.steps()) {
        support(weights, step, gradient, true).scope.close();
        weights = descend(step == 0 ? copy(scope, weights) : weights, gradient);
      }
    }
    return outcomes;
  }

  private Step forward(Call call, int step, boolean ofQueries, double smoothing) {
    PassChain chain = new PassChain(layers, call, front.output(call.scope(), ofQueries, step));
    PlainArray targets = ofQueries ? task.queryY() : task.supportY();
    int outputs = setting.network.output().channels();
    return new Step(
        call.scope(),
        chain,
        new SimdLoss(
            call.scope(),
            chain.output(),
            call.examples(),
            outputs,
            inner.outputsFor(task, outputs),
            targets,
            smoothing));
  }

  /** Computes a step's gradient. The caller closes the step's scope. */
  private Step support(float[] weights, int step, float[] gradient, boolean moves) {
    Scope own = setting.scope.scope();
    Step pass = forward(TaskSetting.call(own, weights, front.support()), step, false, 0);
    float[] dx =
        pass.chain.backward(
            pass.loss.gradient(), new Back(turned(own, weights), cleared(gradient), false));
    if (moves) {
      front.descend(dx);
    }
    return pass;
  }

  private void correct(Step step, float[] v, float[] product) {
    try (Scope own = step.scope) {
      float[] along = adaptedPart(own, v);
      float[] t = step.loss.tangent(step.chain.tangent(own, front.tangent(own), along));
      front.correct(
          step.chain.tangentBackward(
              own, t, new Back(turned(own, along), cleared(product), false)));
      own.kernels().add(v, from, -setting.rate, product, from, end - from);
    }
  }

  /** Weights that do not adapt get a correction too, but give none. */
  private float[] adaptedPart(Scope scope, float[] v) {
    if (setting.adapted.size() == setting.network.packing().names().size()) {
      return v;
    }
    float[] along = cleared(scope.take(end));
    for (Packing.Part part : setting.adapted) {
      if (part.at() >= from) {
        System.arraycopy(v, part.at(), along, part.at(), part.length());
      }
    }
    return along;
  }

  private float[] turned(Scope scope, float[] weights) {
    return weights == setting.start
        ? setting.turned
        : setting.network.turned(scope, weights, front.layers());
  }

  private float[] descend(float[] weights, float[] gradient) {
    for (Packing.Part part : setting.adapted) {
      if (part.at() >= from) {
        setting
            .scope
            .kernels()
            .add(weights, part.at(), -setting.rate, gradient, part.at(), part.length());
      }
    }
    return weights;
  }

  private float[] copy(Scope scope, float[] weights) {
    float[] copy = scope.take(end);
    System.arraycopy(weights, from, copy, from, end - from);
    return copy;
  }

  private float[] cleared(float[] values) {
    Arrays.fill(values, from, end, 0);
    return values;
  }
}
