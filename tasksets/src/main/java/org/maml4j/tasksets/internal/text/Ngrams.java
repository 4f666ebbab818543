package org.maml4j.tasksets.internal.text;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Counts a text's words and their character n-grams in hashed buckets (Weinberger et al., 2009).
 * Checkpoints hold a weight for each bucket, so the n-grams and the hash never change.
 */
public final class Ngrams {
  /** The most buckets that there can be. */
  public static final int MOST_BUCKETS = 1 << 16;

  private static final int SHORTEST = 3;
  private static final int LONGEST = 5;
  private static final int COUNT_BITS = 8;
  private static final int MOST_COUNTED = (1 << COUNT_BITS) - 1;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+|[\\p{Sc}\\p{So}]");
  private static final Pattern SIGNS = Pattern.compile("\\S+");

  private Ngrams() {}

  /** Returns an entry for each bucket that the text fills, by rising bucket. */
  public static int[] count(String text, int buckets) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    IntStream.Builder hits = IntStream.builder();
    Matcher words = (WORD.matcher(plain).find() ? WORD : SIGNS).matcher(plain);
    while (words.find()) {
      int[] word = (" " + words.group() + " ").codePoints().toArray();
      hits.add(hash(word, 1, word.length - 1, 1, buckets));
      for (int length = SHORTEST; length <= LONGEST; length++) {
        for (int from = 0; from + length <= word.length; from++) {
          hits.add(hash(word, from, from + length, 0, buckets));
        }
      }
    }
    return entries(hits.build().toArray());
  }

  /** FNV-1a over code points, whose high bits are then mixed into the low ones. */
  private static int hash(int[] signs, int from, int to, int kind, int buckets) {
    long hash = 0xcbf29ce484222325L + kind;
    for (int i = from; i < to; i++) {
      hash = (hash ^ signs[i]) * 0x100000001b3L;
    }
    hash = (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
    return (int) ((hash >>> 32) % buckets);
  }

  private static int[] entries(int[] hits) {
    Arrays.sort(hits);
    int[] entries = new int[hits.length];
    int size = 0;
    for (int hit : hits) {
      if (size == 0 || bucket(entries[size - 1]) != hit) {
        entries[size++] = (hit << COUNT_BITS) + 1;
      } else if (times(entries[size - 1]) < MOST_COUNTED) {
        entries[size - 1]++;
      }
    }
    return Arrays.copyOf(entries, size);
  }

  static int bucket(int entry) {
    return entry >>> COUNT_BITS;
  }

  static int times(int entry) {
    return entry & MOST_COUNTED;
  }
}
