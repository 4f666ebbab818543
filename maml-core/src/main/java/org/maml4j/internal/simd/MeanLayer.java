package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Each channel's mean over height and width. */
record MeanLayer(FeatureMap in) implements SimdLayer {
  @Override
  public Pass forward(Call call, float[] x) {
    int examples = call.examples();
    return new LinearPass(call.scope(), mean(call.scope(), x, examples)) {
      @Override
      float[] along(Scope scope, float[] tx) {
        return mean(scope, tx, examples);
      }

      @Override
      float[] against(Scope scope, float[] dy) {
        return spread(scope, dy, examples);
      }
    };
  }

  @Override
  public int floats() {
    return in.channels();
  }

  private float[] mean(Scope scope, float[] x, int examples) {
    int channels = in.channels();
    float[] y = scope.filled((long) examples * channels, 0);
    for (int row = 0; row < examples * in.positions(); row++) {
      scope
          .kernels()
          .add(
              y, row / in.positions() * channels, 1f / in.positions(), x, row * channels, channels);
    }
    return y;
  }

  private float[] spread(Scope scope, float[] dy, int examples) {
    int channels = in.channels();
    float[] dx = scope.filled((long) examples * in.size(), 0);
    for (int row = 0; row < examples * in.positions(); row++) {
      scope
          .kernels()
          .add(
              dx,
              row * channels,
              1f / in.positions(),
              dy,
              row / in.positions() * channels,
              channels);
    }
    return dx;
  }
}
