package org.maml4j.tasksets.internal.vectors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.arrays.StoredArray;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.splits.SplitNames;

/**
 * Tells by their names which arrays are embeddings and which their labels, with or without splits.
 */
final class VectorNames {
  private static final int MOST_NAMED = 12;
  private static final String FEATURES = "(" + FeatureNames.FEATURES + "|vectors?|embs?|arr0)";
  private static final String LABELS = "(" + FeatureNames.LABELS + "|arr1)";

  private final Path place;
  private final FeatureNames names;

  /** Embeddings, with their labels if those are wanted, and the split that they are named for. */
  record Found(StoredArray features, @Nullable StoredArray labels, @Nullable Split split) {}

  private VectorNames(Path place, List<StoredArray> arrays) {
    this.place = place;
    this.names = new FeatureNames(place, arrays);
  }

  static List<Found> find(Path place, boolean labelled, Consumer<String> warn) {
    if (!Files.exists(place)) {
      throw new InputException(
          "There is no %s. Give a .npy, .npz or .safetensors file.".formatted(place));
    }
    List<StoredArray> arrays = StoredArray.in(place);
    if (arrays.size() == 1 && !labelled) {
      return List.of(new Found(arrays.get(0), null, null));
    } else if (arrays.size() == 1 && arrays.get(0).key().isEmpty() && !Files.isDirectory(place)) {
      return List.of(
          new Found(arrays.get(0), labelsBeside(place), SplitNames.of(place).orElse(null)));
    }
    return new VectorNames(place, arrays).pairs(labelled, warn);
  }

  /** Finds {@code support_y.npy} or {@code support_labels.npy} for {@code support_x.npy}. */
  private static StoredArray labelsBeside(Path file) {
    String rest = "(.*?)(?:" + FEATURES.replaceAll("\\((?!\\?)", "(?:") + ")";
    String stem = FeatureNames.plain(FeatureNames.stem(file));
    List<String> patterns = new ArrayList<>(List.of(Pattern.quote(stem) + LABELS));
    Matcher ending = Pattern.compile(rest).matcher(stem);
    if (ending.matches()) {
      patterns.add(Pattern.quote(ending.group(1)) + LABELS);
    }
    Matcher starting = Pattern.compile(FEATURES).matcher(stem);
    if (starting.lookingAt()) {
      patterns.add(LABELS + Pattern.quote(stem.substring(starting.end())));
    }
    List<Path> found =
        SplitNames.files(Objects.requireNonNull(file.toAbsolutePath().getParent()), "npy").stream()
            .filter(
                other ->
                    FeatureNames.plain(FeatureNames.stem(other))
                        .matches(String.join("|", patterns)))
            .toList();
    if (found.size() != 1) {
      throw new InputException(
          "%s holds one array, and %s file beside it is named as its labels. Name a pair such as x.npy and y.npy, or a.npy and a_labels.npy, or save both with numpy.savez(file, x=…, y=…)."
              .formatted(file, found.isEmpty() ? "no" : "more than one"));
    }
    return StoredArray.in(found.get(0)).get(0);
  }

  private List<Found> pairs(boolean labelled, Consumer<String> warn) {
    List<Found> found = new ArrayList<>();
    for (Split split : Split.values()) {
      String word = ClassSplit.word(split);
      names
          .only(split, FEATURES, word + " features")
          .ifPresent(
              x ->
                  found.add(
                      new Found(
                          x,
                          labelled
                              ? names
                                  .only(split, LABELS, word + " labels")
                                  .orElseThrow(() -> lacks(word + " labels"))
                              : null,
                          split)));
    }
    if (found.isEmpty()) {
      StoredArray x = names.only(FEATURES, "features").orElseThrow(() -> lacks("embeddings"));
      found.add(
          new Found(
              x,
              labelled ? names.only(LABELS, "labels").orElseThrow(() -> lacks("labels")) : null,
              null));
    }
    List<StoredArray> unused = new ArrayList<>(names.arrays());
    found.forEach(
        each ->
            unused.removeIf(array -> array.equals(each.features()) || array.equals(each.labels())));
    if (labelled && !unused.isEmpty()) {
      warn.accept(
          "Arrays that are not named as embeddings or labels of this data are left out: %s, such as %s."
              .formatted(unused.size(), unused.get(0)));
    }
    return found;
  }

  private InputException lacks(String what) {
    List<StoredArray> arrays = names.arrays();
    String found =
        arrays.stream().limit(MOST_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
    return new InputException(
        ("%s has no %s. In .npy, .npz and .safetensors files, the names x, features, embeddings or"
             + " vectors were looked for, and y, labels or targets, alone or joined with train, val"
             + " or test. Found: %s%s. Rename or add arrays.")
            .formatted(
                place,
                what,
                found.isEmpty() ? "no array" : found,
                arrays.size() > MOST_NAMED ? " and more" : ""));
  }
}
