package org.maml4j.kernels.internal;

import java.util.Arrays;
import java.util.List;
import org.maml4j.kernels.internal.Filter.Term;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A convolution as one product for each position, whose rows are the examples. Taps that fall on
 * padding are left out.
 */
record DirectFilter(FeatureMap in, FeatureMap out, int size, int stride, int examples)
    implements Filter {
  private int pad() {
    return size / 2;
  }

  private int tap() {
    return in.channels() * out.channels();
  }

  @Override
  public void forward(Scope scope, List<Term> terms, float[] z) {
    if (isLarge()) {
      byTaps(scope, terms, z, false);
      return;
    }
    for (int t = 0; t < terms.size(); t++) {
      for (int y = 0; y < out.height(); y++) {
        for (int x = 0; x < out.width(); x++) {
          forward(scope, terms.get(t), y, x, z, t > 0);
        }
      }
    }
  }

  private void forward(Scope scope, Term term, int y, int x, float[] z, boolean add) {
    int top = y * stride - pad();
    int left = x * stride - pad();
    int row = Math.max(0, -top);
    int column = Math.max(0, -left);
    int depth = (Math.min(size, in.width() - left) - column) * in.channels();
    int from = (top + row) * in.row() + (left + column) * in.channels();
    int weights = term.at() + (row * size + column) * tap();
    scope
        .product(examples, depth, out.channels())
        .left(term.examples(), from, in.size())
        .right(term.weights(), weights, out.channels())
        .runs(Math.min(size, in.height() - top) - row, in.row(), size * tap())
        .into(z, y * out.row() + x * out.channels(), out.size(), add);
  }

  @Override
  public void inputGradient(Scope scope, List<Term> terms, float[] dx) {
    if (isLarge()) {
      byTaps(scope, terms, dx, true);
      return;
    }
    for (int y = 0; y < in.height(); y++) {
      for (int x = 0; x < in.width(); x++) {
        int row = firstOutput(y + pad() - size + 1);
        int column = firstOutput(x + pad() - size + 1);
        int rows = lastOutput(y + pad(), out.height()) - row + 1;
        int columns = lastOutput(x + pad(), out.width()) - column + 1;
        int first =
            place(y + pad() - row * stride, size, stride) * size
                + place(x + pad() - column * stride, size, stride);
        for (int t = 0; t < terms.size(); t++) {
          Term term = terms.get(t);
          scope
              .product(examples, columns * out.channels(), in.channels())
              .left(term.examples(), row * out.row() + column * out.channels(), out.size())
              .right(term.weights(), term.at() + first * tap(), in.channels())
              .runs(rows, out.row(), size * tap())
              .into(dx, y * in.row() + x * in.channels(), in.size(), t > 0);
        }
      }
    }
  }

  /** Tells whether the weights would leave the cache between two positions. */
  private boolean isLarge() {
    return out.positions() > 1 && (long) size * size * tap() > 4 * MatrixProduct.CACHED;
  }

  /**
   * Reads the weights once, a block at a time for all positions: forward, or turned and backward.
   */
  private void byTaps(Scope scope, List<Term> terms, float[] result, boolean backward) {
    FeatureMap from = backward ? out : in;
    FeatureMap to = backward ? in : out;
    int block = MatrixProduct.rowsInCache(to.channels());
    Arrays.fill(result, 0, examples * to.size(), 0);
    for (Term term : terms) {
      for (int i = 0; i < size * size; i++) {
        int place =
            backward ? place(i / size, size, stride) * size + place(i % size, size, stride) : i;
        for (int k = 0; k < from.channels(); k += block) {
          for (int output = 0; output < out.positions(); output++) {
            int y = output / out.width() * stride + i / size - pad();
            int x = output % out.width() * stride + i % size - pad();
            int input = y * in.width() + x;
            if (y >= 0 && y < in.height() && x >= 0 && x < in.width()) {
              scope
                  .product(examples, Math.min(block, from.channels() - k), to.channels())
                  .left(
                      term.examples(),
                      (backward ? output : input) * from.channels() + k,
                      from.size())
                  .right(
                      term.weights(), term.at() + place * tap() + k * to.channels(), to.channels())
                  .into(result, (backward ? input : output) * to.channels(), to.size(), true);
            }
          }
        }
      }
    }
  }

  /** Orders an axis's taps so that those which join one input to rising outputs are neighbours. */
  static int place(int tap, int size, int stride) {
    int before = 0;
    for (int other = 0; other < size; other++) {
      int phase = other % stride - tap % stride;
      before += phase < 0 || (phase == 0 && other > tap) ? 1 : 0;
    }
    return before;
  }

  /** Returns the first output whose window starts at this input or later, padding included. */
  private int firstOutput(int start) {
    return Math.max(0, Math.floorDiv(start + stride - 1, stride));
  }

  private int lastOutput(int start, int outputs) {
    return Math.min(outputs - 1, Math.floorDiv(start, stride));
  }

  /** The examples and a row's positions form one long sum, once both lie by position. */
  @Override
  public void weightGradient(Scope outer, float[] x, float[] dz, float[] gradient, int at) {
    try (Scope scope = outer.scope()) {
      // Columns that are a stride apart are put side by side.
      int phase = (in.width() + stride - 1) / stride;
      float[] left = scope.take((long) stride * phase * examples * in.channels());
      float[] right = scope.take(examples, out);
      for (int p = 0; p < out.positions(); p++) {
        gather(dz, out, p, right, p);
      }
      for (int row = 0; row < in.height(); row++) {
        for (int column = 0; column < in.width(); column++) {
          gather(x, in, row * in.width() + column, left, column % stride * phase + column / stride);
        }
        for (int y = firstOutput(row + pad() - size + 1);
            y <= lastOutput(row + pad(), out.height());
            y++) {
          for (int tap = 0; tap < size; tap++) {
            int first = firstOutput(pad() - tap);
            int count = lastOutput(in.width() - 1 + pad() - tap, out.width()) - first + 1;
            int column = first * stride + tap - pad();
            scope
                .product(in.channels(), Math.max(0, count) * examples, out.channels())
                .leftTransposed(
                    left,
                    (column % stride * phase + column / stride) * examples * in.channels(),
                    in.channels())
                .right(right, (y * out.width() + first) * examples * out.channels(), out.channels())
                .into(
                    gradient,
                    at + ((row + pad() - y * stride) * size + tap) * tap(),
                    out.channels(),
                    true);
          }
        }
      }
    }
  }

  /** Copies one position of all examples to a place in {@code [place][example][channel]}. */
  private void gather(float[] from, FeatureMap map, int position, float[] to, int place) {
    for (int e = 0; e < examples; e++) {
      System.arraycopy(
          from,
          e * map.size() + position * map.channels(),
          to,
          (place * examples + e) * map.channels(),
          map.channels());
    }
  }
}
