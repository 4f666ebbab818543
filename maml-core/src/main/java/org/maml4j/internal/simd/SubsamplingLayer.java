package org.maml4j.internal.simd;

import java.util.Arrays;
import org.maml4j.internal.layers.Subsampling;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Each output is one chosen input or zero, so the tangent and the gradient follow that choice. */
record SubsamplingLayer(MapLayout in, Subsampling rule) implements SimdLayer {
  private static final int ZERO = -1;

  MapLayout out() {
    int channels = in.channels() + 2 * rule.padding();
    return new MapLayout(in.grid().convolved(rule.stride(), Kernels.pad(channels)), channels);
  }

  @Override
  public int floats() {
    return out().grid().size();
  }

  @Override
  public Pass forward(Call call, float[] x) {
    int[] chosen = choose(x, call.examples());
    return new LinearPass(call.scope(), gather(call.scope(), x, chosen)) {
      @Override
      float[] along(Scope scope, float[] tx) {
        return gather(scope, tx, chosen);
      }

      @Override
      float[] against(Scope scope, float[] dy) {
        float[] dx = scope.filled((long) call.examples() * in.grid().size(), 0);
        for (int i = 0; i < chosen.length; i++) {
          if (chosen[i] != ZERO) {
            dx[chosen[i]] += dy[i];
          }
        }
        return dx;
      }
    };
  }

  private static float[] gather(Scope scope, float[] x, int[] chosen) {
    float[] y = scope.take(chosen.length);
    for (int i = 0; i < chosen.length; i++) {
      y[i] = chosen[i] == ZERO ? 0 : x[chosen[i]];
    }
    return y;
  }

  /** Returns where each output comes from: the first of equal values, or a NaN, as in libtorch. */
  private int[] choose(float[] x, int examples) {
    FeatureMap from = in.grid();
    FeatureMap to = out().grid();
    int half = rule.window() / 2;
    int[] chosen = new int[Math.multiplyExact(examples, to.size())];
    Arrays.fill(chosen, ZERO);
    for (int place = 0; place < examples * to.positions(); place++) {
      int example = place / to.positions() * from.size();
      int row = place / to.width() % to.height() * rule.stride();
      int column = place % to.width() * rule.stride();
      int first = place * to.channels() + rule.padding();
      for (int r = Math.max(row - half, 0); r <= Math.min(row + half, from.height() - 1); r++) {
        for (int c = Math.max(column - half, 0);
            c <= Math.min(column + half, from.width() - 1);
            c++) {
          int at = example + r * from.row() + c * from.channels();
          for (int k = 0; k < in.channels(); k++) {
            int best = chosen[first + k];
            if (best == ZERO || x[at + k] > x[best] || Float.isNaN(x[at + k])) {
              chosen[first + k] = at + k;
            }
          }
        }
      }
    }
    return chosen;
  }
}
