package org.maml4j.kernels.internal;

import java.util.List;
import org.maml4j.kernels.internal.Filter.Term;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * A 3 × 3 convolution of stride 1 by Winograd's F(4 × 4, 3 × 3): each tile of 16 outputs takes 36
 * products of channels instead of 144.
 */
final class WinogradFilter implements Filter {
  private static final int POINTS = 36;
  private static final double[][] G = {
    {1 / 4.0, 0, 0},
    {-1 / 6.0, -1 / 6.0, -1 / 6.0},
    {-1 / 6.0, 1 / 6.0, -1 / 6.0},
    {1 / 24.0, 1 / 12.0, 1 / 6.0},
    {1 / 24.0, -1 / 12.0, 1 / 6.0},
    {0, 0, 1}
  };

  /** G ⊗ G as {@code [point][tap]}, with room for a product to read past it. */
  private static final float[] WEIGHTS = new float[(POINTS + 1) * 9];

  static {
    for (int i = 0; i < POINTS * 9; i++) {
      WEIGHTS[i] = (float) (G[i / 9 / 6][i % 9 / 3] * G[i / 9 % 6][i % 3]);
    }
  }

  private final WinogradTiles inputs;
  private final WinogradTiles outputs;
  private final int tap;

  /** Whether the transformed weights would dwarf all else, and so are made a few rows at a time. */
  private final boolean inParts;

  WinogradFilter(FeatureMap in, int outputs, int examples) {
    this.tap = in.channels() * outputs;
    // Weights that leave the cache are read again for each chunk.
    int multiple = tap > MatrixProduct.CACHED / 2 ? 4 : 1;
    this.inputs = new WinogradTiles(in, examples, multiple);
    this.outputs = new WinogradTiles(in.convolved(1, outputs), examples, multiple);
    this.inParts = multiple > 1 && inputs.chunks() == 1 && inputs.tiles(0) <= 40;
  }

  /** Transforming the weights costs as much as some ten tiles, and tiles overhang a small grid. */
  static boolean pays(FeatureMap in, int examples) {
    long tiles = (long) examples * ((in.height() + 3) / 4) * ((in.width() + 3) / 4);
    long taps = (long) examples * (3 * in.height() - 2) * (3 * in.width() - 2);
    return (tiles + 10) * POINTS * 3 / 2 < taps;
  }

  @Override
  public void forward(Scope outer, List<Term> terms, float[] z) {
    try (Scope scope = outer.scope()) {
      convolve(scope, inputs, terms, outputs, z);
    }
  }

  @Override
  public void inputGradient(Scope outer, List<Term> terms, float[] dx) {
    try (Scope scope = outer.scope()) {
      convolve(scope, outputs, terms, inputs, dx);
    }
  }

  private void convolve(
      Scope scope, WinogradTiles from, List<Term> terms, WinogradTiles to, float[] result) {
    int rows = rowsAtATime(from);
    int part = rows * to.channels();
    float[] weights = scope.take((long) terms.size() * POINTS * part);
    float[] points = scope.take((long) terms.size() * POINTS * from.plane());
    float[] products = scope.take((long) POINTS * to.plane());
    for (int chunk = 0; chunk < from.chunks(); chunk++) {
      for (int t = 0; t < terms.size(); t++) {
        from.read(
            scope,
            Transform.INPUT,
            terms.get(t).examples(),
            chunk,
            points,
            t * POINTS * from.plane());
      }
      for (int row = 0; row < from.channels(); row += rows) {
        for (int t = 0; chunk == 0 && t < terms.size(); t++) {
          scope
              .product(POINTS, 9, part)
              .left(WEIGHTS, 0, 9)
              .right(terms.get(t).weights(), terms.get(t).at() + row * to.channels(), tap)
              .into(weights, t * POINTS * part, part);
        }
        for (int point = 0; point < POINTS; point++) {
          scope
              .product(from.tiles(chunk), rows, to.channels())
              .left(points, point * from.plane() + row, from.channels())
              .right(weights, point * part, to.channels())
              .runs(terms.size(), POINTS * from.plane(), POINTS * part)
              .into(products, point * to.plane(), to.channels(), row > 0);
        }
      }
      to.write(scope, products, chunk, result);
    }
  }

  private int rowsAtATime(WinogradTiles from) {
    return inParts ? Kernels.PANEL : from.channels();
  }

  @Override
  public void weightGradient(Scope outer, float[] x, float[] dz, float[] gradient, int at) {
    try (Scope scope = outer.scope()) {
      int rows = rowsAtATime(inputs);
      int part = rows * outputs.channels();
      float[] left = scope.take((long) POINTS * inputs.plane());
      float[] right = scope.take((long) POINTS * outputs.plane());
      float[] sums = scope.take((long) POINTS * part);
      for (int chunk = 0; chunk < inputs.chunks(); chunk++) {
        inputs.read(scope, Transform.INPUT, x, chunk, left, 0);
        outputs.read(scope, Transform.GRADIENT, dz, chunk, right, 0);
        for (int row = 0; row < inputs.channels(); row += rows) {
          for (int point = 0; point < POINTS; point++) {
            scope
                .product(rows, inputs.tiles(chunk), outputs.channels())
                .leftTransposed(left, point * inputs.plane() + row, inputs.channels())
                .right(right, point * outputs.plane(), outputs.channels())
                .into(sums, point * part, outputs.channels(), chunk > 0);
          }
          if (chunk == inputs.chunks() - 1) {
            scope
                .product(9, POINTS, part)
                .leftTransposed(WEIGHTS, 0, 9)
                .right(sums, 0, part)
                .into(gradient, at + row * outputs.channels(), tap, true);
          }
        }
      }
    }
  }
}
