package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A bias, and then perhaps a ReLU.
 *
 * @param at where the bias lies
 */
record ShiftLayer(FeatureMap grid, int at, boolean rectify) implements SimdLayer {
  @Override
  public Pass forward(Call call, float[] x) {
    int rows = call.examples() * grid.positions();
    int channels = grid.channels();
    float[] y = shifted(call.scope(), x, rows, call.weights(), rectify);
    return new Pass() {
      @Override
      public float[] output() {
        return y;
      }

      @Override
      public float[] backward(float[] dy, Back back) {
        return tangentBackward(call.scope(), dy, back);
      }

      @Override
      public float[] tangent(Scope scope, float[] tx, float[] v) {
        return gated(shifted(scope, tx, rows, v, false));
      }

      @Override
      public float[] tangentBackward(Scope scope, float[] tdy, Back back) {
        float[] sums = ChannelSums.start(scope, channels);
        ChannelSums.add(scope, gated(tdy), tdy, 0, rows, channels, sums);
        scope.kernels().add(back.gradient(), at, 1, sums, 2 * channels, channels);
        return tdy;
      }

      private float[] gated(float[] values) {
        if (rectify) {
          call.scope().kernels().gate(values, y, 0, rows * channels);
        }
        return values;
      }
    };
  }

  private float[] shifted(Scope scope, float[] x, int rows, float[] weights, boolean relu) {
    int channels = grid.channels();
    float[] terms = NormTerms.identity(scope, channels);
    System.arraycopy(weights, at, terms, 2 * channels, channels);
    float[] y = scope.take((long) rows * channels);
    scope.kernels().combine(y, x, x, 0, rows, channels, terms, relu);
    return y;
  }

  @Override
  public int floats() {
    return grid.size();
  }
}
