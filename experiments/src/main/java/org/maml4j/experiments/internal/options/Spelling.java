package org.maml4j.experiments.internal.options;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Guesses what a mistyped name was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** Returns the name that the fewest edits lead to, unless half of the word would change. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    String word = typed.toLowerCase(Locale.ROOT);
    // A name that holds the word, as meta-batch-size holds batch-size, counts as a near miss.
    ToDoubleFunction<String> distance =
        name ->
            Math.min(
                edits(word, name),
                word.length() > 1 && name.contains(word) ? 1.5 : Double.MAX_VALUE);
    return names.stream()
        .min(Comparator.comparingDouble(distance))
        .filter(
            name ->
                distance.applyAsDouble(name) <= Math.max(2, word.length() / 2)
                    && word.length() > 1);
  }

  /** Levenshtein's distance. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int[] above = row.clone();
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replace, Math.min(above[j + 1], row[j]) + 1);
      }
    }
    return row[to.length()];
  }
}
