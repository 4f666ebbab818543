package org.maml4j.internal.episodes;

import org.maml4j.PlainArray;

/** What an algorithm has made of one support set. Use it on one thread at a time. */
public interface Classifier extends AutoCloseable {
  /**
   * Returns the logits of one example {@code [1, …]}: one for each class of the support set. Taking
   * no more than one keeps other examples from changing even the rounding.
   */
  double[] logits(PlainArray example);

  @Override
  void close();
}
