package org.maml4j.experiments.internal.heads;

import java.util.Locale;
import java.util.function.BiFunction;

/** A classifier that is fitted on a body's features, in place of a run's own method. */
public enum Head {
  /** The nearest class mean. */
  CENTROID((task, settings) -> task.nearestMean(), 0, 0, false),

  /** SimpleShot (Wang et al., 2019): the same, on centred features of length 1. */
  SIMPLESHOT((task, settings) -> task.map(Rows::unit).nearestMean(), 0, 0, true),

  LOGISTIC(LinearHeads::logistic, 1, 0, false),
  RIDGE(LinearHeads::ridge, 1, 0, false),
  TIM(Tim::logits, 0.1, 1000, false),
  LAPLACIAN(LaplacianShot::logits, 0.7, 20, true);

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final BiFunction<FeatureTask, HeadSettings, double[][]> logits;

  private final double lambda;
  private final int steps;
  private final boolean centred;

  Head(
      BiFunction<FeatureTask, HeadSettings, double[][]> logits,
      double lambda,
      int steps,
      boolean centred) {
    this.logits = logits;
    this.lambda = lambda;
    this.steps = steps;
    this.centred = centred;
  }

  double[][] logits(FeatureTask task, HeadSettings settings) {
    return logits.apply(task, settings);
  }

  /** Returns its name on the command line. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the usual weight of its penalty, or 0 if it has none. */
  public double lambda() {
    return lambda;
  }

  /** Returns how many steps it usually takes on the queries, or 0 if it is inductive. */
  public int steps() {
    return steps;
  }

  /** Tells whether it first subtracts the training classes' mean features. */
  public boolean isCentred() {
    return centred;
  }
}
