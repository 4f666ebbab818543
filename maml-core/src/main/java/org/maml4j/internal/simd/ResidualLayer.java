package org.maml4j.internal.simd;

import java.util.List;
import java.util.stream.Stream;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * The sum of two chains of layers on the same input.
 *
 * @param first whether both start with filters that read the data
 */
record ResidualLayer(
    FeatureMap in, List<SimdLayer> main, List<SimdLayer> shortcut, FeatureMap out, boolean first)
    implements SimdLayer {

  @Override
  public Pass forward(Call call, float[] x) {
    Pass through = new PassChain(main, call, x);
    Pass around = new PassChain(shortcut, call, x);
    int inputs = first ? 0 : call.examples() * in.size();
    int outputs = call.examples() * out.size();
    Scope own = call.scope();
    float[] y = sum(own, own.copy(through.output(), outputs), around.output(), outputs);
    // Either chain may overwrite what it gets, so the shortcut gets a copy.
    return new Pass() {
      @Override
      public float[] output() {
        return y;
      }

      @Override
      public float[] backward(float[] dy, Back back) {
        float[] other = around.backward(own.copy(dy, outputs), back);
        return sum(own, through.backward(dy, back), other, inputs);
      }

      @Override
      public float[] tangent(Scope scope, float[] tx, float[] v) {
        float[] other = around.tangent(scope, scope.copy(tx, inputs), v);
        return sum(scope, through.tangent(scope, tx, v), other, outputs);
      }

      @Override
      public float[] tangentBackward(Scope scope, float[] tdy, Back back) {
        float[] other = around.tangentBackward(scope, scope.copy(tdy, outputs), back);
        return sum(scope, through.tangentBackward(scope, tdy, back), other, inputs);
      }
    };
  }

  private static float[] sum(Scope scope, float[] into, float[] other, int length) {
    scope.kernels().add(into, 0, 1, other, 0, length);
    return into;
  }

  @Override
  public void turn(float[] weights, float[] turned) {
    Stream.concat(main.stream(), shortcut.stream()).forEach(layer -> layer.turn(weights, turned));
  }

  @Override
  public int floats() {
    return out.size()
        + Stream.concat(main.stream(), shortcut.stream()).mapToInt(SimdLayer::floats).sum();
  }
}
