package org.maml4j.internal.simd;

import java.util.List;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.kernels.internal.Workspace.Scope;

/** What some tasks share while they are worked on. Its arrays last as long as its scope. */
final class TaskSetting {
  final Scope scope;
  final SimdNetwork network;
  final InnerSettings inner;
  final float rate;
  final List<Packing.Part> adapted;

  /** The first layer that adapts, or the last if none does. */
  final int firstAdapted;

  /** The meta-parameters, as they are and {@linkplain SimdNetwork#turned turned}. */
  final float[] start;

  final float[] turned;

  /** Takes the meta-gradients. */
  final float[] sum;

  TaskSetting(
      Scope scope,
      SimdNetwork network,
      InnerSettings inner,
      List<Packing.Part> adapted,
      float[] start,
      float[] sum) {
    this.scope = scope;
    this.network = network;
    this.inner = inner;
    this.rate = (float) inner.adaptation().optimizer().rate();
    this.adapted = adapted;
    this.start = start;
    this.turned = network.turned(scope, start, 0);
    this.sum = sum;
    int lowest = adapted.stream().mapToInt(Packing.Part::at).min().orElse(Integer.MAX_VALUE);
    int layer = network.layers().size() - 1;
    while (network.start(layer) > lowest) {
      layer--;
    }
    this.firstAdapted = layer;
  }

  /** Lays out a task, and runs what does not depend on its steps. */
  TaskFront front(Task task) {
    FilterLayer dense = network.firstDense().orElse(null);
    return firstAdapted == 0
            && dense != null
            && task.supportX().shape().head() < dense.in().channels() / 2
        ? new GramFront(this, task, dense)
        : new FixedFront(this, task);
  }

  /** Starts on a pass without dropout, whose norms measure their own statistics. */
  static SimdLayer.Call call(Scope scope, float[] weights, TaskInputs inputs) {
    return new SimdLayer.Call(scope, weights, inputs, PassContext.PLAIN);
  }

  /** Tells whether the steps are taken a second time, instead of being kept. */
  boolean replays() {
    return inner.adaptation().isSecondOrder() && inner.recompute();
  }
}
