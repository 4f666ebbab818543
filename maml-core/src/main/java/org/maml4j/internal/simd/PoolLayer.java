package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/** The largest of each 2 × 2 block, where no norm comes just before to do that. */
record PoolLayer(FeatureMap in) implements SimdLayer {

  @Override
  public Pass forward(Call call, float[] x) {
    FeatureMap out = in.pooled();
    Kernels kernels = call.scope().kernels();
    int rows = call.examples() * out.height();
    float[] y = call.scope().take(call.examples(), out);
    float[] places = call.scope().take(call.examples(), out);
    float[] signs = call.scope().filled(in.channels(), 1);
    for (int row = 0; row < rows; row++) {
      kernels.pool(in, x, above(row), signs, y, places, row * out.row());
    }
    return new LinearPass(call.scope(), y) {
      @Override
      float[] along(Scope scope, float[] tx) {
        float[] ty = scope.take(call.examples(), out);
        for (int row = 0; row < rows; row++) {
          kernels.pick(in, tx, above(row), ty, places, row * out.row());
        }
        return ty;
      }

      @Override
      float[] against(Scope scope, float[] dy) {
        float[] dx = scope.filled((long) call.examples() * in.size(), 0);
        for (int row = 0; row < rows; row++) {
          kernels.unpool(in, dx, above(row), dy, places, row * out.row(), false);
        }
        return dx;
      }
    };
  }

  /** Returns where the two rows behind a row of outputs start, counted over all examples. */
  private int above(int row) {
    int height = in.height() / 2;
    return row / height * in.size() + row % height * 2 * in.row();
  }

  @Override
  public int floats() {
    return in.pooled().size();
  }
}
