package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A layer on our own kernels. It holds only sizes, and where its weights lie in a {@link Packing}.
 */
interface SimdLayer {
  /** Runs the layer. The output belongs to the call's scope. */
  Pass forward(Call call, float[] x);

  /**
   * What all layers of a pass share.
   *
   * @param turned the weights as {@link SimdNetwork#turned} gives them, if a backward pass follows
   * @param last whether nothing follows the backward pass, which may then overwrite activations
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Call(Scope scope, float[] weights, float[] turned, TaskInputs inputs, boolean last) {
    int examples() {
      return inputs.count();
    }
  }

  /**
   * One run of a layer, whose methods are called in this order. Gradients and tangents may be
   * overwritten by the pass that gets them. A layer that reads the data ignores {@code tx}, and
   * what it returns for its input means nothing.
   */
  interface Pass {
    float[] output();

    /** Adds the weights' gradient, and returns the input's. */
    float[] backward(float[] dy, float[] gradient);

    /** Returns the output's tangent, when the weights move along {@code v}. */
    float[] tangent(Scope scope, float[] tx, float[] v);

    /** Adds the tangent of the weights' gradient, which is {@code H v}, and returns the input's. */
    float[] tangentBackward(Scope scope, float[] tdy, float[] turnedV, float[] product);
  }
}
