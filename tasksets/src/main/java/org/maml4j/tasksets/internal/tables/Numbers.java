package org.maml4j.tasksets.internal.tables;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the numbers of one column, with a decimal point or a decimal comma. A number such as 1,234
 * follows the column's other numbers, or else the file's, and is refused if they do not tell.
 */
final class Numbers {
  private static final char UNKNOWN = '?';
  private static final String EXPONENT = "(?:[eE][-+]?\\d+)?";
  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");

  /** Also amounts and shares, so that they are refused as numbers and not taken for categories. */
  private static final Pattern LOOSE =
      Pattern.compile("[-+−('\\p{Sc}\\h]*+[.,]?\\d[\\d.,'’\\h]*+" + EXPONENT + "[-)%\\p{Sc}\\h]*+");

  private char mark;
  private char fallback = UNKNOWN;
  private final boolean favoursPoint;

  private Numbers(char mark, boolean favoursPoint) {
    this.mark = mark;
    this.favoursPoint = favoursPoint;
  }

  private static Pattern spelling(String mark, String other) {
    String whole = "(?:\\d++|[1-9]\\d{0,2}(?:[" + other + "'’\\h]\\d{3})++)";
    return Pattern.compile(
        "[-+−]?(?:" + whole + "(?:" + mark + "\\d*+)?|" + mark + "\\d++)" + EXPONENT);
  }

  /** Returns a reader for each of these columns, which has seen the file's start. */
  static Map<Column, Numbers> of(TableFile file, List<Column> columns, String decimal) {
    // JSON's own numbers have points, whatever is said.
    boolean comma = decimal.equals("comma") && !(file instanceof JsonLinesFile);
    char given = decimal.equals("point") ? '.' : comma ? ',' : UNKNOWN;
    Map<Column, Numbers> readers = new HashMap<>();
    for (Column column : columns) {
      Numbers reader = new Numbers(given, file.favoursPoint());
      file.head().forEach(row -> reader.learn(row.cell(column.number() - 1)));
      readers.put(column, reader);
    }
    List<Character> marks =
        readers.values().stream()
            .map(reader -> reader.mark)
            .filter(mark -> mark != UNKNOWN)
            .distinct()
            .toList();
    if (marks.size() == 1) {
      readers.values().forEach(reader -> reader.fallback = marks.get(0));
    }
    return readers;
  }

  static boolean looksLikeOne(String cell) {
    return isPlain(cell, '.') || LOOSE.matcher(cell).matches();
  }

  /** Tells whether a cell is a number, or has one before a unit or other words. */
  static boolean startsWithOne(String cell) {
    return LOOSE.matcher(cell).lookingAt();
  }

  /** Tells whether most of the values at a place in these rows look like numbers. */
  static boolean fill(List<TableRow> rows, int place) {
    int lead = 0;
    for (TableRow row : rows) {
      String cell = row.cell(place);
      lead += looksLikeOne(cell) ? 1 : Cells.isMissing(cell) ? 0 : -1;
    }
    return lead > 0;
  }

  /** Tells whether a cell is digits, with at most a minus and this mark. */
  private static boolean isPlain(String cell, char mark) {
    int digits = 0;
    int marks = 0;
    for (int i = cell.startsWith("-") ? 1 : 0; i < cell.length(); i++) {
      char sign = cell.charAt(i);
      if (sign >= '0' && sign <= '9') {
        digits++;
      } else if (sign != mark || sign == UNKNOWN || ++marks > 1) {
        return false;
      }
    }
    return digits > 0;
  }

  private void learn(String cell) {
    if (mark == UNKNOWN && !isPlain(cell, UNKNOWN)) {
      boolean point = WITH_POINT.matcher(cell).matches();
      if (point != WITH_COMMA.matcher(cell).matches()) {
        mark = point ? '.' : ',';
      }
    }
  }

  /** Returns a cell's number, or NaN if it has none that is certain. */
  double read(String cell) {
    if (isPlain(cell, mark)) {
      return NumberInput.parseDouble(mark == ',' ? cell.replace(',', '.') : cell, true);
    }
    learn(cell);
    char used = mark;
    if (used == UNKNOWN) {
      boolean points = cell.indexOf('.') >= 0;
      if (!points && cell.indexOf(',') < 0) {
        used = '.';
      } else {
        mark = fallback != UNKNOWN ? fallback : points && favoursPoint ? '.' : UNKNOWN;
        used = mark;
      }
    }
    if (used == UNKNOWN || !(used == '.' ? WITH_POINT : WITH_COMMA).matcher(cell).matches()) {
      return Double.NaN;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char sign = cell.charAt(i);
      if (sign == used || sign == '−') {
        plain.append(sign == used ? '.' : '-');
      } else if ("0123456789eE+-".indexOf(sign) >= 0) {
        plain.append(sign);
      }
    }
    return Double.parseDouble(plain.toString());
  }

  /** Says why {@link #read} gave NaN, and what to do; empty if the cell is no number in any way. */
  Optional<String> doubt(String cell) {
    boolean point = WITH_POINT.matcher(cell).matches();
    boolean comma = WITH_COMMA.matcher(cell).matches();
    if (point && comma) {
      return Optional.of(
          "whose mark could set off decimals or thousands. Say which is the decimal mark, with"
              + " --decimal point or --decimal comma. For predict, write it as 1234 or 1.2340.");
    } else if (point || comma) {
      return Optional.of(
          "but the column's decimal mark is a %s. Write all its numbers in one way."
              .formatted(point ? "comma" : "point"));
    }
    return Optional.empty();
  }
}
