package org.maml4j.tasksets.internal.vectors;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.formats.internal.arrays.StoredArray;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.vectors.FeatureNames.Pair;
import org.maml4j.tasksets.internal.vectors.Features.Part;

/** Reads features and labels, and refuses those that a classifier cannot be trained on. */
public final class FeatureFiles {
  private FeatureFiles() {}

  /** Reads a folder or one file. A single held-out split serves for both validation and test. */
  public static Features read(Path place) {
    Map<Split, Pair> pairs = FeatureNames.find(place);
    Pair training = Objects.requireNonNull(pairs.get(Split.TRAIN));
    long[] classes = classes(training.labels());
    Part train = part(training, classes, training);
    Map<Split, Part> heldOut = new EnumMap<>(Split.class);
    Map<String, PlainArray> content = new HashMap<>(Map.of("x", train.x(), "y", train.y()));
    for (Split split : new Split[] {Split.VALIDATION, Split.TEST}) {
      Pair pair = pairs.get(split);
      if (pair != null) {
        Part part = part(pair, classes, training);
        requireSameWidth(pair, part, training, train);
        heldOut.put(split, part);
        content.putAll(Map.of(split + "/x", part.x(), split + "/y", part.y()));
      }
    }
    Part either = heldOut.values().iterator().next();
    return new Features(
        train,
        either,
        heldOut.getOrDefault(Split.TEST, either),
        Arrays.stream(classes).mapToObj(Long::toString).toList(),
        ContentHash.ofWeights(content));
  }

  private static long[] classes(StoredArray training) {
    long[] classes = Arrays.stream(labels(training)).distinct().sorted().toArray();
    if (classes.length < 2) {
      throw new InputException(
          training + " has fewer than two different labels. Give examples of more classes.");
    }
    return classes;
  }

  private static Part part(Pair pair, long[] classes, Pair training) {
    PlainArray x = features(pair.features());
    long[] y = labels(pair.labels());
    if (x.shape().head() != y.length) {
      throw new InputException(
          "%s has %s examples, but %s has %s labels. Give one label for each row."
              .formatted(pair.features(), x.shape().head(), pair.labels(), y.length));
    }
    for (int i = 0; i < y.length; i++) {
      int index = Arrays.binarySearch(classes, y[i]);
      if (index < 0) {
        throw new InputException(
            "%s has the label %s in row %s, but %s never has it. A probe is tested on the classes that it was trained on."
                .formatted(pair.labels(), y[i], i, training.labels()));
      }
      y[i] = index;
    }
    return new Part(x, PlainArray.of(y, y.length));
  }

  private static void requireSameWidth(Pair pair, Part part, Pair training, Part train) {
    long width = part.x().shape().tail();
    if (width != train.x().shape().tail()) {
      throw new InputException(
          "%s has %s features in a row, but %s has %s. Make both with the same network."
              .formatted(pair.features(), width, training.features(), train.x().shape().tail()));
    }
  }

  /** Returns {@code [example, feature]}, with any further axes flattened. */
  static PlainArray features(StoredArray stored) {
    PlainArray x = stored.content().get();
    Shape shape = x.shape();
    if (!x.type().isFloating()) {
      throw new InputException(
          stored + " holds integers, but features must be floats. Convert them to float32.");
    } else if (shape.dimension() < 2 || shape.size() == 0) {
      throw new InputException(
          "%s has the shape %s. Give [example, feature], with at least one of each."
              .formatted(stored, shape));
    }
    long width = shape.size() / shape.head();
    ByteBuffer values = x.bytes();
    for (int i = 0; values.hasRemaining(); i++) {
      double value = x.type() == DataType.FLOAT32 ? values.getFloat() : values.getDouble();
      if (!Float.isFinite((float) value)) {
        throw new InputException(
            "%s has %s in row %s, column %s. Features must be finite in float32: mend or drop that example."
                .formatted(stored, value, i / width, i % width));
      }
    }
    if (shape.dimension() == 2) {
      return x;
    }
    byte[] flat = new byte[values.capacity()];
    values.get(0, flat);
    return PlainArray.wrap(flat, x.type(), shape.head(), width);
  }

  static long[] labels(StoredArray stored) {
    PlainArray y = stored.content().get();
    if (y.shape().isScalar() || y.shape().size() != y.shape().head()) {
      throw new InputException(
          "%s has the shape %s. Give one whole number for each example; of one-hot labels, take the argmax."
              .formatted(stored, y.shape()));
    } else if (y.type() == DataType.INT64) {
      return y.toLongs();
    } else if (y.type() == DataType.UINT8) {
      ByteBuffer bytes = y.bytes();
      return IntStream.range(0, bytes.capacity()).mapToLong(i -> bytes.get(i) & 0xff).toArray();
    }
    double[] reals = y.toDoubles();
    long[] whole = Arrays.stream(reals).mapToLong(Math::round).toArray();
    for (int i = 0; i < reals.length; i++) {
      if (reals[i] != (double) whole[i]) {
        throw new InputException(
            "%s has %s in row %s. Give whole numbers as labels.".formatted(stored, reals[i], i));
      }
    }
    return whole;
  }
}
