package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * How images are laid out for the first convolution, which has too few channels to fill a vector.
 * Each row of outputs has a strip {@code [column][kernel row][channel]}, in which a whole patch is
 * one run of values.
 *
 * @param image whose channels are not padded
 */
record Patches(FeatureMap image, int size, int stride) {
  /** Returns the values in a patch. */
  int depth() {
    return size * size * image.channels();
  }

  /** Returns the distance between neighbouring patches. */
  int step() {
    return stride * size * image.channels();
  }

  int strip() {
    return (image.width() + size - 1) * size * image.channels();
  }

  FeatureMap out(int channels) {
    return image.convolved(stride, channels);
  }

  /** Returns the length of one image's strips. */
  int length() {
    return out(1).height() * strip();
  }

  /**
   * Writes the strips of an image {@code [channel][row][column]}, less a number for each channel.
   * The norm that follows is blind to that, and its sums lose less to cancellation.
   */
  void write(float[] pixels, float[] offsets, float[] strips, int at) {
    int pad = size / 2;
    int width = image.width();
    int column = size * image.channels();
    for (int y = 0; y < out(1).height(); y++) {
      for (int i = 0; i < column; i++) {
        int row = y * stride - pad + i / image.channels();
        int channel = i % image.channels();
        float offset = offsets[channel];
        int to = at + y * strip() + i;
        int inside = row >= 0 && row < image.height() ? width : 0;
        for (int x = 0; x < pad; x++, to += column) {
          strips[to] = -offset;
        }
        int from = (channel * image.height() + row) * width;
        for (int x = 0; x < inside; x++, to += column) {
          strips[to] = pixels[from + x] - offset;
        }
        for (int x = inside; x < width + pad; x++, to += column) {
          strips[to] = -offset;
        }
      }
    }
  }

  /**
   * Returns the covariance of the patches of some images, and their mean as one more row. Of none,
   * both are zero.
   */
  float[] moments(Scope scope, float[] strips, int examples) {
    int depth = depth();
    int columns = Kernels.pad(depth);
    FeatureMap out = out(1);
    float[] moments = scope.filled((depth + 1L) * columns, 0);
    float[] ones = scope.filled(out.width(), 1);
    int rows = examples * out.height();
    int band = Math.max(1, ChannelSums.BLOCK / out.width());
    for (int row = 0; row < rows; row += band) {
      int at = row * strip();
      int runs = Math.min(band, rows - row);
      scope
          .product(depth, out.width(), columns)
          .leftTransposed(strips, at, step())
          .right(strips, at, step())
          .runs(runs, strip(), strip())
          .into(moments, 0, columns, true);
      scope
          .product(1, out.width(), columns)
          .leftTransposed(ones, 0, 0)
          .right(strips, at, step())
          .runs(runs, 0, strip())
          .into(moments, depth * columns, columns, true);
    }
    double count = Math.max(1, (double) examples * out.positions());
    int sums = depth * columns;
    for (int i = 0; i <= depth; i++) {
      for (int j = 0; j < depth; j++) {
        double product = i == depth ? 0 : moments[sums + i] / count * (moments[sums + j] / count);
        moments[i * columns + j] = (float) (moments[i * columns + j] / count - product);
      }
    }
    return moments;
  }
}
