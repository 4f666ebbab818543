package org.maml4j.internal.simd;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.internal.simd.SimdLayer.Back;
import org.maml4j.internal.simd.SimdLayer.Call;
import org.maml4j.internal.simd.SimdLayer.Pass;
import org.maml4j.kernels.internal.Workspace.Scope;

/** The passes of layers that run in turn. */
final class PassChain implements Pass {
  private final List<Pass> passes = new ArrayList<>();
  private final float[] x;

  PassChain(List<SimdLayer> layers, Call call, float[] x) {
    this.x = x;
    for (SimdLayer layer : layers) {
      passes.add(layer.forward(call, output()));
    }
  }

  @Override
  public float[] output() {
    return passes.isEmpty() ? x : passes.get(passes.size() - 1).output();
  }

  @Override
  public float[] backward(float[] dy, Back back) {
    float[] d = dy;
    for (int i = passes.size() - 1; i >= 0; i--) {
      d = passes.get(i).backward(d, back);
    }
    return d;
  }

  @Override
  public float[] tangent(Scope scope, float[] tx, float[] v) {
    float[] t = tx;
    for (Pass pass : passes) {
      t = pass.tangent(scope, t, v);
    }
    return t;
  }

  @Override
  public float[] tangentBackward(Scope scope, float[] tdy, Back back) {
    float[] t = tdy;
    for (int i = passes.size() - 1; i >= 0; i--) {
      t = passes.get(i).tangentBackward(scope, t, back);
    }
    return t;
  }
}
