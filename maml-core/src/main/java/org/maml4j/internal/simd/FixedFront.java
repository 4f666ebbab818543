package org.maml4j.internal.simd;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.Task;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Layers that do not adapt, such as ANIL's body. Each set goes through them once, both ways. */
final class FixedFront implements TaskFront {
  private final TaskSetting setting;
  private final TaskInputs support;
  private final TaskInputs queries;
  private final PassChain supportPass;
  private final PassChain queryPass;
  private final int length;
  private float @Nullable [] correction;

  FixedFront(TaskSetting setting, Task task) {
    Scope scope = setting.scope;
    List<SimdLayer> layers = setting.network.layers().subList(0, setting.firstAdapted);

    this.setting = setting;
    this.support = new TaskInputs(scope, setting.network, List.of(task.supportX()));
    this.queries =
        new TaskInputs(
            scope,
            setting.network,
            setting.inner.inductive()
                ? List.of(task.supportX(), task.queryX())
                : List.of(task.queryX()));
    this.supportPass =
        new PassChain(layers, TaskSetting.call(scope, setting.start, support), support.values());
    this.queryPass =
        new PassChain(layers, TaskSetting.call(scope, setting.start, queries), queries.values());
    this.length =
        layers.isEmpty() && setting.network.readsDataByFilters()
            ? 0
            : support.count() * setting.network.input(layers.size()).size();
  }

  @Override
  public int layers() {
    return setting.firstAdapted;
  }

  @Override
  public TaskInputs support() {
    return support;
  }

  @Override
  public TaskInputs queries() {
    return queries;
  }

  @Override
  public float[] output(Scope scope, boolean ofQueries, int step) {
    return (ofQueries ? queryPass : supportPass).output();
  }

  @Override
  public void descend(float[] dy) {}

  @Override
  public void seed(float[] dy) {
    queryPass.backward(dy, back());
  }

  @Override
  public float[] tangent(Scope scope) {
    return scope.filled(length, 0);
  }

  @Override
  public void correct(float[] tdy) {
    if (correction == null) {
      correction = tangent(setting.scope);
    }
    setting.scope.kernels().add(correction, 0, -setting.rate, tdy, 0, length);
  }

  @Override
  public void finish() {
    if (correction != null) {
      supportPass.backward(correction, back());
    }
  }

  private SimdLayer.Back back() {
    return new SimdLayer.Back(setting.turned, setting.sum, true);
  }
}
