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
      private float[] turned = z;

      @Override
      public float[] output() {
        return z;
      }

      @Override
      public float[] backward(float[] dy, Back back) {
        dz = dy;
        turned = back.turned();
        filter.weightGradient(call.scope(), x, dz, back.gradient(), at);
        return first ? dz : inputGradient(call.scope(), List.of(term(dz, turned)));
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
      public float[] tangentBackward(Scope scope, float[] tdz, Back back) {
        filter.weightGradient(scope, x, tdz, back.gradient(), at);
        if (first) {
          return tdz;
        }
        filter.weightGradient(scope, tx, dz, back.gradient(), at);
        return inputGradient(scope, List.of(term(dz, back.turned()), term(tdz, turned)));
      }

      private float[] inputGradient(Scope scope, List<Term> terms) {
        float[] dx = scope.take(examples, in);
        filter.inputGradient(scope, terms, dx);
        return dx;
      }
    };
  }

  @Override
  public void turn(float[] weights, float[] turned) {
    if (!first) {
      Filter.turn(in, size, stride, outputs, weights, at, turned);
    }
  }

  @Override
  public int floats() {
    return out().size();
  }

  /** Tells whether it is a dense layer that reads the data. */
  boolean readsRows() {
    return first && size == 1 && in.positions() == 1;
  }

  private Term term(float[] examples, float[] weights) {
    return new Term(examples, weights, at);
  }
}
