package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.Workspace.Scope;

/** The four rows of {@link Kernels#sums}, over any number of values. */
final class ChannelSums {
  /** The rows that are summed before they join the total, which keeps the rounding small. */
  static final int BLOCK = 256;

  private ChannelSums() {}

  /** Returns sums without shifts, and with totals of zero. */
  static float[] start(Scope scope, int channels) {
    return scope.filled(4L * channels, 0);
  }

  static void add(Scope scope, float[] u, float[] v, int at, int rows, int channels, float[] sums) {
    for (int row = 0; row < rows; row += BLOCK) {
      scope.kernels().sums(u, v, at + row * channels, Math.min(BLOCK, rows - row), channels, sums);
    }
  }
}
