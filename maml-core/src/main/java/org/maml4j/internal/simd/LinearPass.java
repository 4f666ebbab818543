package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * The pass of a layer without weights that is linear where it is, so that its tangents are itself.
 */
abstract class LinearPass implements SimdLayer.Pass {
  private final Scope scope;
  private final float[] y;

  LinearPass(Scope scope, float[] y) {
    this.scope = scope;
    this.y = y;
  }

  /** Applies the layer's Jacobian, perhaps in place. */
  abstract float[] along(Scope owner, float[] tx);

  /** Applies its transpose, perhaps in place. */
  abstract float[] against(Scope owner, float[] dy);

  @Override
  public final float[] output() {
    return y;
  }

  @Override
  public final float[] backward(float[] dy, SimdLayer.Back back) {
    return against(scope, dy);
  }

  @Override
  public final float[] tangent(Scope owner, float[] tx, float[] v) {
    return along(owner, tx);
  }

  @Override
  public final float[] tangentBackward(Scope owner, float[] tdy, SimdLayer.Back back) {
    return against(owner, tdy);
  }
}
