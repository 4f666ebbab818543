package org.maml4j.internal;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** Checks that a task's targets fit a network's outputs. */
public final class Targets {
  private Targets() {}

  /** Tells class labels from the real numbers of a regression. */
  public static boolean areLabels(PlainArray targets) {
    return targets.type() == DataType.INT64;
  }

  /** Requires one label for each row of logits, within the number of ways. */
  public static void checkLabels(Shape logits, PlainArray labels) {
    if (!areLabels(labels)
        || logits.dimension() != 2
        || !labels.shape().equals(logits.slice(0, 1))) {
      throw new InputException(
          "Cross-entropy needs logits [example, way] and int64 labels [example], but got %s and %s."
              .formatted(logits, labels));
    }
    for (long label : labels.toLongs()) {
      if (label < 0 || label >= logits.tail()) {
        throw new InputException(
            "The label %d does not fit a network with %d outputs. Give the network one output for each way, and count labels from 0."
                .formatted(label, logits.tail()));
      }
    }
  }

  /** Requires one target for each output, so that nothing is broadcast. */
  public static void checkValues(Shape outputs, PlainArray targets) {
    Shape shape = targets.shape();
    if (shape.size() != outputs.size() || shape.isScalar() || shape.head() != outputs.head()) {
      throw new InputException(
          "The outputs have the shape %s but the targets %s. Give one target for each output."
              .formatted(outputs, shape));
    }
  }
}
