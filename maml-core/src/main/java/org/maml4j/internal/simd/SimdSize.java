package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.internal.layers.Operation;

/**
 * How many floats a network takes on our kernels, padding included.
 *
 * @param example for one example's way forward and back
 */
public record SimdSize(double example, double weights) {
  /** Measures layers that the kernels can run, for examples of some shape. */
  public static SimdSize of(List<Operation> layers, Shape input) {
    return of(new SimdNetwork(layers, input, false));
  }

  static SimdSize of(SimdNetwork network) {
    Patches patches = network.patches();
    // A value, its gradient and, after pooling, where it came from.
    double example =
        (patches == null ? network.input().grid().size() : patches.length())
            + 2.5 * network.layers().stream().mapToDouble(SimdLayer::floats).sum();
    return new SimdSize(example, network.packing().size());
  }
}
