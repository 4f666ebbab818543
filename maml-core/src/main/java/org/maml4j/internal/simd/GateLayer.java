package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.Masking;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A ReLU, a leaky one or dropout: each value times one of two factors. With neither a slope nor
 * dropout it only copies.
 *
 * @param slope the factor of values that are not positive, without dropout
 */
record GateLayer(MapLayout layout, float slope, @Nullable Masking dropout) implements SimdLayer {

  @Override
  public Pass forward(Call call, float[] x) {
    Scope scope = call.scope();
    int length = Math.multiplyExact(call.examples(), floats());
    FeatureMap grid = layout.grid();
    Shape batch = new Shape(call.examples(), layout.channels(), grid.height(), grid.width());
    Masking.Mask kept = dropout == null ? null : call.context().mask(dropout, batch);
    float[] y = scope.copy(x, length);
    float[] open = kept == null ? y : mask(scope, kept.kept(), call.examples());
    float positive = kept == null ? 1 : 1 / (float) kept.share();
    float otherwise = kept == null ? slope : 0;
    LinearPass pass =
        new LinearPass(scope, y) {
          @Override
          float[] along(Scope owner, float[] values) {
            owner.kernels().scale(values, open, length, positive, otherwise);
            return values;
          }

          @Override
          float[] against(Scope owner, float[] values) {
            return along(owner, values);
          }
        };
    pass.along(scope, y);
    return pass;
  }

  private float[] mask(Scope scope, byte[] kept, int examples) {
    float[] mask = scope.take(examples, layout.grid());
    float[] one = scope.take(layout.values());
    for (int e = 0; e < examples; e++) {
      for (int i = 0; i < layout.values(); i++) {
        one[i] = kept[e * layout.values() + i] & 1;
      }
      layout.write(one, 0, mask, e);
    }
    return mask;
  }

  @Override
  public int floats() {
    return layout.grid().size();
  }
}
