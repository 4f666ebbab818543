package org.maml4j.internal.simd;

import java.util.List;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Filter;
import org.maml4j.kernels.internal.Filter.Term;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A convolution or a dense layer, without its bias.
 *
 * @param first whether it reads the data, which has neither a gradient nor a tangent
 */
record FilterLayer(FeatureMap in, int size, int stride, int outputs, int at, boolean first)
    implements SimdLayer {
  FeatureMap out() {
    return in.convolved(stride, outputs);
  }

  @Override
  public Pass forward(Call call, float[] x) {
    int examples = call.examples();
    Filter filter = Filter.of(in, size, stride, outputs, examples);
    float[] z = call.scope().take(examples, out());
    filter.forward(call.scope(), List.of(term(x, call.weights())), z);
    return new Pass() {
      private float[] dz = z;
      private float[] tx = x;

      @Override
      public float[] output() {
        return z;
      }

      @Override
      public float[] backward(float[] dy, float[] gradient) {
        dz = dy;
        filter.weightGradient(call.scope(), x, dz, gradient, at);
        return first ? dz : inputGradient(call.scope(), List.of(term(dz, call.turned())));
      }

      @Override
      public float[] tangent(Scope scope, float[] input, float[] v) {
        tx = input;
        float[] tz = scope.take(examples, out());
        filter.forward(
            scope, first ? List.of(term(x, v)) : List.of(term(x, v), term(tx, call.weights())), tz);
        return tz;
      }

      @Override
      public float[] tangentBackward(Scope scope, float[] tdz, float[] turnedV, float[] product) {
        filter.weightGradient(scope, x, tdz, product, at);
        if (first) {
          return tdz;
        }
        filter.weightGradient(scope, tx, dz, product, at);
        return inputGradient(scope, List.of(term(dz, turnedV), term(tdz, call.turned())));
      }

      private float[] inputGradient(Scope scope, List<Term> terms) {
        float[] dx = scope.take(examples, in);
        filter.inputGradient(scope, terms, dx);
        return dx;
      }
    };
  }

  private Term term(float[] examples, float[] weights) {
    return new Term(examples, weights, at);
  }
}
