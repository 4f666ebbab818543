package org.maml4j.internal.simd;

import org.maml4j.internal.layers.Sequence;

/**
 * How many floats a network takes on our kernels, padding included.
 *
 * @param example for one example's way forward and back
 */
public record SimdSize(double example, double weights) {
  /** Measures a network that the kernels can run. */
  public static SimdSize of(Sequence source) {
    SimdNetwork network = new SimdNetwork(source);
    double example =
        network.layers().get(0) instanceof StemLayer stem
            ? stem.patches().length()
            : source.input().size();
    for (int i = 1; i < network.layers().size(); i++) {
      // A value, its gradient and, after pooling, where it came from.
      example += 2.5 * network.input(i).size();
    }
    return new SimdSize(example, network.packing().size());
  }
}
