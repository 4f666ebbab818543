package org.maml4j.tasksets.internal.tables;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A column of a table.
 *
 * @param name empty without a header
 * @param number from 1; 0 for {@link #NONE}
 */
public record Column(String name, int number) {
  static final Column NONE = new Column("", 0);

  private static final Pattern GAPS = Pattern.compile("[\\h\\v_,-]+");

  /**
   * Returns what the spellings of a name share: it has no letter case, and no gaps between words.
   */
  static String key(String name) {
    return GAPS.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
        .replaceAll("");
  }

  boolean exists() {
    return number > 0;
  }

  /** Returns what an option would call it. */
  String word() {
    return name.isEmpty() ? String.valueOf(number) : name;
  }

  @Override
  public String toString() {
    return "column " + (name.isEmpty() ? String.valueOf(number) : Cells.quoted(name));
  }
}
