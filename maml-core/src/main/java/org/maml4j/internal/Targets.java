package org.maml4j.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.Losses;
import org.maml4j.PlainArray;

/** A task's targets: what kind they are, whether they fit a network's outputs, and their loss. */
public final class Targets {
  private Targets() {}

  /** Tells class labels from the real numbers of a regression. */
  public static boolean areLabels(PlainArray targets) {
    return targets.type() == DataType.INT64;
  }

  /** Returns how many classes there are, if labels count from 0; none for real targets. */
  public static int classes(PlainArray targets) {
    return areLabels(targets)
        ? Math.toIntExact(Arrays.stream(targets.toLongs()).max().orElse(0) + 1)
        : 0;
  }

  /** Returns the cross-entropy for labels, and the mean squared error for real targets. */
  public static NDArray loss(NDArray outputs, PlainArray targets, double smoothing) {
    return areLabels(targets)
        ? Losses.crossEntropy(outputs, targets, smoothing)
        : Losses.meanSquaredError(outputs, targets);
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
    requireExamples(logits);
    for (long label : labels.toLongs()) {
      if (label < 0 || label >= logits.tail()) {
        throw new InputException(
            "The label %d does not fit a network with %d outputs. Give the network one output for each way, and count labels from 0."
                .formatted(label, logits.tail()));
      }
    }
  }

  /** Requires one target for each output, so that nothing is broadcast or paired across axes. */
  public static void checkValues(Shape outputs, PlainArray targets) {
    Shape shape = targets.shape();
    if (shape.isScalar()
        || outputs.isScalar()
        || shape.size() != outputs.size()
        || shape.head() != outputs.head()) {
      throw new InputException(
          "The outputs have the shape %s but the targets %s. Give one target for each output%s."
              .formatted(
                  outputs,
                  shape,
                  shape.dimension() == 1
                      ? " or, for classes, int64 labels and cross-entropy"
                      : ""));
    }
    requireExamples(outputs);
    if (!merges(outputs, shape) && !merges(shape, outputs)) {
      throw new InputException(
          "The outputs have the shape %s but the targets %s, which would pair the wrong elements. Give both their axes in one order."
              .formatted(outputs, shape));
    }
  }

  /** Tells whether a shape only joins neighbouring axes of another, as flattening does. */
  private static boolean merges(Shape coarse, Shape fine) {
    return strides(fine).containsAll(strides(coarse));
  }

  private static List<Long> strides(Shape shape) {
    return IntStream.rangeClosed(0, shape.dimension())
        .mapToObj(axis -> shape.slice(axis).size())
        .toList();
  }

  private static void requireExamples(Shape outputs) {
    if (outputs.size() == 0) {
      throw new InputException(
          "The outputs have the shape %s, so they have no mean loss. Give one or more examples."
              .formatted(outputs));
    }
  }

  /**
   * Returns labels as {@code [example, class]}: ones, or else each example's share of its class.
   */
  public static PlainArray oneHot(PlainArray targets, boolean shares) {
    if (!areLabels(targets)) {
      throw new InputException(
          "The algorithm needs classes, but the targets are real numbers. Choose another.");
    }
    long[] labels = targets.toLongs();
    int[] counts = new int[classes(targets)];
    for (long label : labels) {
      counts[(int) label]++;
    }
    double[] values = new double[labels.length * counts.length];
    for (int i = 0; i < labels.length; i++) {
      values[i * counts.length + (int) labels[i]] = shares ? 1.0 / counts[(int) labels[i]] : 1;
    }
    return PlainArray.of(values, labels.length, counts.length);
  }
}
