package org.maml4j.kernels.internal;

import java.util.List;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A convolution that pads by half its odd size, with both gradients. A dense layer is one of size
 * 1. Weights are {@code [row][column][input][output]}, with padded channels. An input that needs no
 * gradient may have its channels unpadded.
 */
public interface Filter {
  /**
   * Examples, and the weights that they meet. A tangent is the sum of two such terms.
   *
   * @param at where the weights start
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Term(float[] examples, float[] weights, int at) {}

  /** Picks the faster way for this many examples, by sizes alone. */
  static Filter of(FeatureMap input, int size, int stride, int outputs, int examples) {
    return size == 3
            && stride == 1
            && input.channels() % Kernels.PANEL == 0
            && WinogradFilter.pays(input, examples)
        ? new WinogradFilter(input, outputs, examples)
        : new DirectFilter(input, input.convolved(stride, outputs), size, stride, examples);
  }

  /**
   * Writes the weights as {@link #inputGradient} reads them, at the same place in another array.
   */
  static void turn(
      FeatureMap input,
      int size,
      int stride,
      int outputs,
      float[] weights,
      int at,
      float[] turned) {
    int tap = input.channels() * outputs;
    for (int i = 0; i < size * size; i++) {
      int place =
          DirectFilter.place(i / size, size, stride) * size
              + DirectFilter.place(i % size, size, stride);
      Matrices.transpose(
          weights,
          at + i * tap,
          input.channels(),
          outputs,
          turned,
          at + place * tap,
          input.channels());
    }
  }

  /** Sets {@code z} to the sum of the terms' convolutions. */
  void forward(Scope scope, List<Term> terms, float[] z);

  /** Sets {@code dx} to the sum of the terms, which are output gradients and turned weights. */
  void inputGradient(Scope scope, List<Term> terms, float[] dx);

  /** Adds the weights' gradient to what starts at {@code at}. */
  void weightGradient(Scope scope, float[] x, float[] dz, float[] gradient, int at);
}
