package org.maml4j.kernels.internal;

/** The transforms of Winograd's F(4, 3) at the points 0, ±1, ±2 and ∞ (Lavin and Gray, 2016). */
public enum Transform {
  /** Bᵀ: six inputs to six points. */
  INPUT,
  /** Aᵀ: six points to four outputs. */
  OUTPUT,
  /** A: the gradient of four outputs to six points. */
  GRADIENT;

  /**
   * The groups of values that one call transforms. Each value is a row of channels.
   *
   * @param fromStep the distance between a group's values, as is {@code toStep}
   * @param fromNext the distance between groups, as is {@code toNext}
   */
  public record Walk(
      int groups, int channels, int fromStep, int fromNext, int toStep, int toNext) {}
}
