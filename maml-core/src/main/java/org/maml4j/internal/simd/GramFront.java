package org.maml4j.internal.simd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.maml4j.Task;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Matrices;
import org.maml4j.kernels.internal.MatrixProduct;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A dense layer that reads the data and adapts.
 *
 * <p>Its support input X is the same at every step, so a task's weights are {@code W + Xᵀ D}, where
 * D sums the steps' {@code −α dz}. Likewise the meta-gradient is {@code [X; Q]ᵀ L}. So there is one
 * large product each way, and a step costs only one with the small matrix {@code [X; Q] Xᵀ}.
 */
final class GramFront implements TaskFront {
  private final TaskSetting setting;
  private final Scope scope;
  private final FilterLayer layer;
  private final TaskInputs all;
  private final boolean sparse;
  private final int shots;
  private final int columns;
  private final int outputs;

  /** The first row of the query pass. */
  private final int firstQuery;

  private final float[] shared;
  private final float[] gram;

  /** D after each step, or only after the last where no earlier one is needed. */
  private final List<float[]> sums = new ArrayList<>();

  private float[] left;

  /** The first row of L that is not zero. */
  private int firstLeft;

  GramFront(TaskSetting setting, Task task, FilterLayer layer) {
    int features = layer.in().channels();
    this.setting = setting;
    this.scope = setting.scope;
    this.layer = layer;
    this.all = new TaskInputs(scope, setting.network, List.of(task.supportX(), task.queryX()));
    this.shots = all.measured();
    this.columns = Kernels.pad(shots);
    this.outputs = layer.outputs();
    this.firstQuery = setting.inner.inductive() ? 0 : shots;
    this.sparse = isMostlyZero(all.values(), features);
    this.shared = scope.take((long) all.count() * outputs);
    // In parts, so that each part of the weights stays in the cache for all examples.
    int part = sparse ? features : 128;
    for (int k = 0; k < features; k += part) {
      scope
          .product(all.count(), Math.min(part, features - k), outputs)
          .left(all.values(), k, features)
          .sparse(sparse)
          .right(setting.start, layer.at() + k * outputs, outputs)
          .into(shared, 0, outputs, k > 0);
    }
    this.gram = scope.take((long) all.count() * columns);
    this.left = shared;
    // One step needs no products within the support set.
    int first = setting.inner.steps() > 1 ? 0 : firstQuery;
    try (Scope brief = scope.scope()) {
      float[] turned = brief.filled((long) features * columns, 0);
      Matrices.transpose(all.values(), 0, shots, features, turned, 0, columns);
      scope
          .product(all.count() - first, features, columns)
          .left(all.values(), first * features, features)
          .sparse(sparse)
          .right(turned, 0, columns)
          .into(gram, first * columns, columns);
    }
  }

  /** Judges by the first example. */
  private static boolean isMostlyZero(float[] values, int features) {
    int zeros = 0;
    for (int i = 0; i < features; i++) {
      zeros += values[i] == 0 ? 1 : 0;
    }
    return 2 * zeros > features;
  }

  @Override
  public int layers() {
    return 1;
  }

  @Override
  public TaskInputs support() {
    return all.resized(shots, shots);
  }

  @Override
  public TaskInputs queries() {
    int count = all.count() - firstQuery;
    return all.resized(count, firstQuery == 0 ? shots : count);
  }

  @Override
  public float[] output(Scope owner, boolean ofQueries, int step) {
    int first = ofQueries ? firstQuery : 0;
    int rows = ofQueries ? all.count() - first : shots;
    float[] z = owner.take((long) rows * outputs);
    if (step == 0) {
      System.arraycopy(shared, first * outputs, z, 0, rows * outputs);
    } else {
      owner
          .product(rows, shots, outputs)
          .left(gram, first * columns, columns)
          .right(sums.get(Math.min(step, sums.size()) - 1), 0, outputs)
          .plus(shared, first * outputs, outputs)
          .into(z, 0, outputs);
    }
    return z;
  }

  @Override
  public void descend(float[] dz) {
    int length = shots * outputs;
    if (sums.isEmpty()) {
      sums.add(scope.filled(length, 0));
    } else if (setting.replays()) {
      sums.add(scope.take(length));
      System.arraycopy(sums.get(sums.size() - 2), 0, sums.get(sums.size() - 1), 0, length);
    }
    scope.kernels().add(sums.get(sums.size() - 1), 0, -setting.rate, dz, 0, length);
  }

  @Override
  public void seed(float[] dz) {
    firstLeft = firstQuery;
    left = scope.take((long) all.count() * outputs);
    Arrays.fill(left, 0, firstQuery * outputs, 0);
    System.arraycopy(dz, 0, left, firstQuery * outputs, (all.count() - firstQuery) * outputs);
  }

  @Override
  public float[] tangent(Scope owner) {
    float[] tz = owner.take((long) shots * outputs);
    timesLeft(shots, gram, columns).into(tz, 0, outputs);
    return tz;
  }

  @Override
  public void correct(float[] tdz) {
    firstLeft = 0;
    scope.kernels().add(left, 0, -setting.rate, tdz, 0, shots * outputs);
  }

  @Override
  public void finish() {
    int features = layer.in().channels();
    timesLeft(features, all.values(), features)
        .sparse(sparse)
        .into(setting.sum, layer.at(), outputs, true);
  }

  /** Describes {@code Mᵀ L}, for a matrix with a row for each example. */
  private MatrixProduct timesLeft(int rows, float[] matrix, int stride) {
    return scope
        .product(rows, all.count() - firstLeft, outputs)
        .leftTransposed(matrix, firstLeft * stride, stride)
        .right(left, firstLeft * outputs, outputs);
  }
}
