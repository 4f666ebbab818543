package org.maml4j.internal.outer;

import org.maml4j.internal.Require;

/**
 * Limits on the mean meta-gradient; 0 turns one off. The limit on values applies first.
 *
 * @param value the largest magnitude of an element
 * @param norm the largest Euclidean norm of the whole gradient
 */
public record Clipping(double value, double norm) {
  /** No limits. */
  public static final Clipping NONE = new Clipping(0, 0);

  /** Checks the limits. */
  public Clipping {
    Require.nonNegative("The limit on gradient values", value);
    Require.nonNegative("The limit on the gradient norm", norm);
  }
}
