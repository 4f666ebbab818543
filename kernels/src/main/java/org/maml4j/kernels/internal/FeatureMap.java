package org.maml4j.kernels.internal;

/**
 * How one example lies in an array: {@code [height][width][channels]}. A row of features is 1 × 1.
 *
 * @param channels with their padding, which holds zeros
 */
public record FeatureMap(int height, int width, int channels) {
  /** Returns the floats in one row. */
  public int row() {
    return width * channels;
  }

  /** Returns the number of positions. */
  public int positions() {
    return height * width;
  }

  /** Returns the floats in one example. */
  public int size() {
    return Math.multiplyExact(height, row());
  }

  /** Returns the grid after 2 × 2 pooling, which drops an odd last row or column. */
  public FeatureMap pooled() {
    return new FeatureMap(height / 2, width / 2, channels);
  }

  /** Returns the grid after a convolution that pads by half its odd size. */
  public FeatureMap convolved(int stride, int outputs) {
    return new FeatureMap((height - 1) / stride + 1, (width - 1) / stride + 1, outputs);
  }
}
