package org.maml4j.tasksets.internal.splits;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which names are spellings of one class's name. */
public final class ClassNames {
  private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}+");
  private static final Pattern GAPS =
      Pattern.compile("(?<!\\d)[\\h_-]+|[\\h_-]+(?!\\d)|['’\\p{Cf}\\p{Cc}]");
  private static final Pattern ZEROS = Pattern.compile("(?<![\\d.])0+(?=\\d)|(?<=\\d)\\.0+$");

  private ClassNames() {}

  /**
   * Returns what a name's spellings share: it has no letter case, accents, gaps between words or
   * leading zeros. A part of one or two signs keeps its letters, as {@code A}, {@code a} and {@code
   * à} are three classes of characters, and any sign before a number.
   */
  public static String key(String name) {
    return Stream.of(name.split("/", -1)).map(ClassNames::plain).collect(Collectors.joining("/"));
  }

  private static String plain(String part) {
    String plain = part;
    if (part.codePointCount(0, part.length()) > 2 && !part.startsWith("-")) {
      plain = ACCENTS.matcher(Normalizer.normalize(part, Normalizer.Form.NFKD)).replaceAll("");
      plain = GAPS.matcher(plain.toLowerCase(Locale.ROOT)).replaceAll("");
    }
    return ZEROS.matcher(plain).replaceAll("");
  }

  /** Returns a warning if two of these classes seem to be one. */
  public static Optional<String> twins(List<String> names) {
    Map<String, String> seen = new HashMap<>();
    for (String name : names) {
      String twin = seen.putIfAbsent(key(name), name);
      if (twin != null) {
        return Optional.of(
            "\"%s\" and \"%s\" count as two classes, but differ only in spelling. If they are one, give it one name."
                .formatted(twin, name));
      }
    }
    return Optional.empty();
  }
}
