package org.maml4j.internal;

/** Probabilities from logits on the Java heap, with the same bits on any processor. */
public final class Softmax {
  private Softmax() {}

  /** Returns those of one row. */
  public static double[] of(double[] logits) {
    double most = Double.NEGATIVE_INFINITY;
    for (double logit : logits) {
      most = Math.max(most, logit);
    }
    double[] p = new double[logits.length];
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      p[i] = StrictMath.exp(logits[i] - most);
      sum += p[i];
    }
    for (int i = 0; i < p.length; i++) {
      p[i] /= sum;
    }
    return p;
  }
}
