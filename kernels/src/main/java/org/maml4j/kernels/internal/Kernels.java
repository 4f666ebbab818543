package org.maml4j.kernels.internal;

/**
 * The arithmetic that is worth vector code, on plain arrays with channels last.
 *
 * <p>Lanes lie along channels and no sum crosses them. Each result is therefore a fixed sequence of
 * IEEE operations, which the width of a vector does not change.
 */
public interface Kernels {
  /** Channels and a product's columns are padded to a multiple of this, on every processor. */
  int PANEL = 32;

  /** Returns the padded number of channels. */
  static int pad(int channels) {
    return (channels + PANEL - 1) / PANEL * PANEL;
  }

  /** Adds each run to the base in turn, as a chain of fused multiply-adds from 0. */
  void multiply(MatrixProduct product);

  /** Applies one of Winograd's transforms along one axis. */
  void transform(
      Transform kind, Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt);

  /**
   * Adds {@code Σ (u − s)} and {@code Σ (u − s)(v − t)} over some rows to each channel's totals.
   *
   * @param sums {@code [4][channel]}: s, t and the two totals
   */
  void sums(float[] u, float[] v, int at, int rows, int channels, float[] sums);

  /**
   * Sets {@code out = a u + b v + c} in some rows, or its ReLU.
   *
   * @param terms {@code [3][channel]}: a, b and c
   */
  @SuppressWarnings("checkstyle:ParameterNumber")
  void combine(
      float[] out,
      float[] u,
      float[] v,
      int at,
      int rows,
      int channels,
      float[] terms,
      boolean rectify);

  /** Clears {@code u} wherever a ReLU's output {@code y} is not positive. */
  void gate(float[] u, float[] y, int at, int length);

  /** Multiplies {@code u} by one factor where {@code y} is positive, and by another elsewhere. */
  void scale(float[] u, float[] y, int length, float positive, float otherwise);

  /** Sets {@code y += scale × x}. */
  void add(float[] y, int yAt, float scale, float[] x, int xAt, int length);

  /**
   * Pools two rows of a grid into one: of each 2 × 2 block, it takes the first value whose product
   * with the channel's sign is largest, and notes its place from 0 to 3.
   */
  void pool(
      FeatureMap grid, float[] z, int zAt, float[] signs, float[] pooled, float[] places, int at);

  /** Pools two rows by the places that {@link #pool} noted. */
  void pick(FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at);

  /** The transpose of {@link #pick}, which adds to the blocks or else replaces them. */
  void unpool(
      FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at, boolean add);

  /** The numbers of one step of Adam. A share is 1 − β, and the size has the bias correction. */
  record AdamStep(float share1, float beta2, float share2, float size, float epsilon) {}

  /** Updates the gradient's mean m and mean square v, and then the weights. */
  void adam(float[] w, float[] g, float[] m, float[] v, int at, int length, AdamStep step);
}
