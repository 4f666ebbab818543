package org.maml4j.internal.algorithms;

import java.util.List;
import org.maml4j.Adaptation;
import org.maml4j.internal.Require;

/**
 * What is done with one task: some inner steps on the support set, then a pass over the queries.
 * The loss is cross-entropy for labels and the mean squared error for real targets.
 *
 * @param inductive whether queries are normalised with the support set's statistics
 * @param labelSmoothing of the query loss in training; the inner loss is never smoothed, so that
 *     adaptation is the same in training and testing
 * @param recompute whether second order takes each step again instead of keeping its activations
 */
public record Protocol(
    Adaptation adaptation, int steps, boolean inductive, double labelSmoothing, boolean recompute) {
  /** Creates a protocol that keeps its steps. */
  public Protocol(Adaptation adaptation, int steps, boolean inductive, double labelSmoothing) {
    this(adaptation, steps, inductive, labelSmoothing, false);
  }

  /** Checks the numbers. */
  public Protocol {
    Require.nonNegative("The number of inner steps", steps);
    Require.fraction("Label smoothing", labelSmoothing);
  }

  /** Returns this protocol with only some parameters adapting. */
  public Protocol only(List<String> names) {
    Adaptation fewer = adaptation.only(names.toArray(String[]::new));
    return new Protocol(fewer, steps, inductive, labelSmoothing, recompute);
  }

  /** Returns this protocol without second order, which testing has no use for. */
  public Protocol firstOrder() {
    return new Protocol(adaptation.firstOrder(), steps, inductive, labelSmoothing, recompute);
  }
}
