package org.maml4j.tasksets.internal.tables;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What is done to any cell's text. */
public final class Cells {
  /** Stands for a JSON list or object. No text that is read has it, as padding is stripped. */
  static final String NESTED = " […] ";

  private static final int MOST_SHOWN = 60;
  private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final Pattern GAPS = Pattern.compile("[\\h\\v]+");
  private static final Set<String> MISSING =
      Set.of("", "?", "na", "n/a", "#n/a", "nan", "null", "\\n");

  private Cells() {}

  /** Strips spaces of any kind, and the marks, Ctrl-Z and NULs that joined files leave. */
  static String stripped(String cell) {
    int from = 0;
    int to = cell.length();
    while (from < to && isPadding(cell.charAt(from))) {
      from++;
    }
    while (from < to && isPadding(cell.charAt(to - 1))) {
      to--;
    }
    return cell.substring(from, to);
  }

  private static boolean isPadding(char sign) {
    return sign <= ' '
        || (sign > '~' && (Character.isSpaceChar(sign) || sign == '\uFEFF' || sign == '\u200B'));
  }

  /** Spells accents in one way, and any gap between words as one space. */
  static String canonical(String cell) {
    return GAPS.matcher(Normalizer.normalize(cell, Normalizer.Form.NFC)).replaceAll(" ");
  }

  /** Tells whether a cell is empty, or one of the usual words for a missing value. */
  static boolean isMissing(String cell) {
    return cell.length() <= 4 && MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Quotes a user's text for a message: on one line, and cut if it is long. */
  public static String quoted(String text) {
    String start = text.length() > MOST_SHOWN ? text.substring(0, MOST_SHOWN) + "…" : text;
    return "\"" + CONTROLS.matcher(start).replaceAll(" ") + "\"";
  }

  /** Writes a number in the shortest way that reads back as it. */
  static String of(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
