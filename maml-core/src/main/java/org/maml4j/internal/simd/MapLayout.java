package org.maml4j.internal.simd;

import java.util.Arrays;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Matrices;

/**
 * Moves examples between PyTorch's {@code [channel][row][column]} and a feature map.
 *
 * @param channels without padding
 */
record MapLayout(FeatureMap grid, int channels) {

  /** Returns the values of one example, without padding. */
  int values() {
    return grid.positions() * channels;
  }

  /** Lays out one example, with zeros for its padding. */
  void write(float[] values, int at, float[] maps, int example) {
    int to = example * grid.size();
    if (channels < grid.channels()) {
      Arrays.fill(maps, to, to + grid.size(), 0);
    }
    if (grid.positions() == 1) {
      System.arraycopy(values, at, maps, to, channels);
    } else {
      Matrices.transpose(values, at, channels, grid.positions(), maps, to, grid.channels());
    }
  }

  /** The reverse of {@link #write}. */
  void read(float[] maps, int example, float[] values, int at) {
    int positions = grid.positions();
    for (int p = 0; p < positions; p++) {
      int from = example * grid.size() + p * grid.channels();
      for (int c = 0; c < channels; c++) {
        values[at + c * positions + p] = maps[from + c];
      }
    }
  }
}
