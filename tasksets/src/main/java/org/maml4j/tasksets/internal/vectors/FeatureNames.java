package org.maml4j.tasksets.internal.vectors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.arrays.StoredArray;
import org.maml4j.tasksets.Split;

/** Tells by their names which arrays are the features and the labels of which split. */
final class FeatureNames {
  private static final int MOST_NAMED = 12;
  static final String FEATURES = "(x|features?|feats?|embeddings?|data)";
  static final String LABELS = "(y|labels?|targets?)";
  private static final Map<Split, String> SPLITS =
      Map.of(
          Split.TRAIN, "(train|training)",
          Split.VALIDATION, "(val|valid|validation|dev)",
          Split.TEST, "(test|testing)");

  private final Path place;
  private final List<StoredArray> arrays;

  /** The two arrays of a split. */
  record Pair(StoredArray features, StoredArray labels) {}

  FeatureNames(Path place, List<StoredArray> arrays) {
    this.place = place;
    this.arrays = arrays;
  }

  List<StoredArray> arrays() {
    return arrays;
  }

  /** Finds the training split and at least one other. */
  static Map<Split, Pair> find(Path place) {
    if (!Files.exists(place)) {
      throw new InputException(
          "There is no %s. Give the folder that extract wrote, or one with .npy, .npz or .safetensors files."
              .formatted(place));
    }
    FeatureNames names = new FeatureNames(place, StoredArray.in(place));
    Map<Split, Pair> pairs = new HashMap<>();
    for (Split split : Split.values()) {
      names.pair(split).ifPresent(pair -> pairs.put(split, pair));
    }
    if (!pairs.containsKey(Split.TRAIN)) {
      throw names.lacks("training features");
    } else if (pairs.size() == 1) {
      throw names.lacks("test or validation features");
    }
    return pairs;
  }

  private Optional<Pair> pair(Split split) {
    String word = split.name().toLowerCase(Locale.ROOT);
    Optional<StoredArray> features = only(split, FEATURES, word + " features");
    Optional<StoredArray> labels = only(split, LABELS, word + " labels");
    if (features.isPresent() != labels.isPresent()) {
      throw lacks(word + (features.isPresent() ? " labels" : " features"));
    }
    return features.map(x -> new Pair(x, labels.orElseThrow()));
  }

  Optional<StoredArray> only(Split split, String kind, String role) {
    return only(SPLITS.get(split) + kind + "|" + kind + SPLITS.get(split), role);
  }

  Optional<StoredArray> only(String pattern, String role) {
    List<StoredArray> found =
        arrays.stream().filter(array -> names(array).anyMatch(n -> n.matches(pattern))).toList();
    if (found.size() > 1) {
      throw new InputException(
          "Both %s and %s could be the %s. Move one away, or give the one file to use."
              .formatted(found.get(0), found.get(1), role));
    }
    return found.stream().findFirst();
  }

  /** The array's name, the file's and the array's together, or for a lone array the file's. */
  private Stream<String> names(StoredArray array) {
    String stem = stem(array.file());
    boolean alone = arrays.stream().filter(a -> a.file().equals(array.file())).count() == 1;
    return Stream.of(array.key(), stem + array.key(), alone ? stem : "").map(FeatureNames::plain);
  }

  static String stem(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
  }

  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_./ ]", "");
  }

  private InputException lacks(String what) {
    String found =
        arrays.stream().limit(MOST_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
    return new InputException(
        ("%s has no %s. In .npy, .npz and .safetensors files, names were looked for that join"
             + " train, val or test with x, features or embeddings, and with y, labels or targets:"
             + " trainX.npy, y_test in data.npz, or labels in val.safetensors. Found: %s%s. Rename"
             + " or add arrays.")
            .formatted(
                place,
                what,
                found.isEmpty() ? "no array" : found,
                arrays.size() > MOST_NAMED ? " and more" : ""));
  }
}
