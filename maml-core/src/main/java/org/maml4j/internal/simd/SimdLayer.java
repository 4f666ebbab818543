package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A layer on our own kernels. It holds only sizes, and where its weights lie in a {@link Packing}.
 */
interface SimdLayer {

  /** Runs the layer. The output belongs to the call's scope. */
  Pass forward(Call call, float[] x);

  /** Writes the layer's weights as the gradient of its input reads them. */
  default void turn(float[] weights, float[] turned) {}

  /** Returns how many floats one example's outputs take. */
  int floats();

  /** What all layers of a pass share. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Call(Scope scope, float[] weights, TaskInputs inputs, PassContext context) {
    int examples() {
      return inputs.count();
    }
  }

  /**
   * What all layers of a backward pass share.
   *
   * @param turned the weights or, in the tangent of that pass, their tangent, as {@link #turn}
   *     gives them
   * @param gradient to which the weights' gradient, or its tangent, is added
   * @param last whether nothing follows, so that activations may be overwritten
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Back(float[] turned, float[] gradient, boolean last) {}

  /**
   * One run of a layer, whose methods are called in this order; the last two may repeat. Gradients
   * and tangents may be overwritten by the pass that gets them. A filter that reads the data
   * ignores {@code tx}, and what it returns for its input means nothing.
   */
  interface Pass {
    float[] output();

    /** Adds the weights' gradient, and returns the input's. */
    float[] backward(float[] dy, Back back);

    /** Returns the output's tangent, when the weights move along {@code v}. */
    float[] tangent(Scope scope, float[] tx, float[] v);

    /** Adds the tangent of the weights' gradient, which is {@code H v}, and returns the input's. */
    float[] tangentBackward(Scope scope, float[] tdy, Back back);
  }

  /**
   * The pass of a layer without weights that is linear where it is, so that its tangents are
   * itself.
   */
  abstract class LinearPass implements Pass {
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
    public final float[] backward(float[] dy, Back back) {
      return against(scope, dy);
    }

    @Override
    public final float[] tangent(Scope owner, float[] tx, float[] v) {
      return along(owner, tx);
    }

    @Override
    public final float[] tangentBackward(Scope owner, float[] tdy, Back back) {
      return against(owner, tdy);
    }
  }
}
