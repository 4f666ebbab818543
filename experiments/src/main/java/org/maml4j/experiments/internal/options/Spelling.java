package org.maml4j.experiments.internal.options;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Guesses what a mistyped name was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** Returns the name that the fewest edits lead to; of equals, the first. */
  public static String nearest(String typed, Collection<String> names) {
    String word = typed.toLowerCase(Locale.ROOT);
    // A name that holds the word, as meta-batch-size holds batch-size, counts as a near miss.
    Comparator<String> byEdits =
        Comparator.comparingDouble(
            name -> Math.min(edits(word, name), name.contains(word) ? 1.5 : Double.MAX_VALUE));
    return Collections.min(names, byEdits);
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
