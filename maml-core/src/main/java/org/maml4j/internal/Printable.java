package org.maml4j.internal;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes text safe for a terminal. Names come from other people's files, and their control
 * characters could move the cursor, reverse a line or start a new one. The escapes are JSON's, so
 * JSON keeps its value.
 */
public final class Printable {
  /** C0 and C1 controls, Unicode's line breaks, and the controls of writing direction. */
  private static final String CONTROLS =
      "\\p{Cc}\\p{Zl}\\p{Zp}\\x{61C}\\x{200E}\\x{200F}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}";

  private static final Pattern IN_NAME = Pattern.compile("[" + CONTROLS + "]");
  private static final Pattern IN_LINE = Pattern.compile("[" + CONTROLS + "&&[^\\t]]");

  /** A message breaks its own lines between sentences, or before an indented item. */
  private static final Pattern OWN_BREAK =
      Pattern.compile("(?<=[.:])\\r?\\n {0,2}|\\r?\\n(?: {2}|(?=[A-Z][a-z]* ))");

  private Printable() {}

  /** Escapes every control character. */
  public static String name(String text) {
    return escape(IN_NAME, text);
  }

  /** Escapes all but tabs, which part a result's columns. */
  public static String line(String text) {
    return escape(IN_LINE, text);
  }

  /** Escapes a message. Its further lines are indented, so that none passes for another message. */
  public static String message(String text) {
    String[] lines = OWN_BREAK.split(text, -1);
    Arrays.setAll(lines, i -> name(lines[i]));
    return String.join(System.lineSeparator() + "  ", lines);
  }

  /** Prints a warning on standard error. */
  public static void warn(String message) {
    System.err.println("Warning: " + message(message));
  }

  private static String escape(Pattern controls, String text) {
    return controls
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(spell(found.group().charAt(0))));
  }

  private static String spell(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format(Locale.ROOT, "\\u%04x", (int) control);
    };
  }
}
