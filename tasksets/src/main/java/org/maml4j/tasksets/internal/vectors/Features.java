package org.maml4j.tasksets.internal.vectors;

import java.util.List;
import org.maml4j.PlainArray;

/**
 * Labelled feature vectors, in three parts that have the same classes.
 *
 * @param classNames for each label from 0
 */
public record Features(
    Part train, Part validation, Part test, List<String> classNames, String fingerprint) {
  /**
   * Some examples.
   *
   * @param x real numbers {@code [example, feature]}
   * @param y int64 {@code [example]}, from 0
   */
  public record Part(PlainArray x, PlainArray y) {
    /** Returns the number of examples. */
    public int size() {
      return (int) x.shape().head();
    }

    /** Returns how many batches it takes to see every example. */
    public int batches(int batchSize) {
      return (size() - 1) / batchSize + 1;
    }
  }
}
