package org.maml4j.tasksets.internal.tables;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.maml4j.InputException;

/**
 * Finds the row at which a table starts, below any title, and tells whether it is a header.
 *
 * @param names columns that a header would have, by name or number
 */
record HeaderSearch(List<String> names, Expect expect) {
  /** How far down a table may start, in rows that are not blank. */
  private static final int DEEPEST = 20;

  /** What is known of a header. */
  enum Expect {
    AUTO,
    PRESENT,
    ABSENT,
    /** As {@link #AUTO}, but a first row that could be either is data. */
    UNLIKELY
  }

  static HeaderSearch of(TableOptions options) {
    return new HeaderSearch(
        options.named(),
        Expect.valueOf(options.values().get(TableOptions.HEADER).toUpperCase(Locale.ROOT)));
  }

  /** Returns the place of the row that has the most of the names, or -1 if none has any. */
  int byName(List<TableRow> rows) {
    List<String> keys =
        names.stream().filter(name -> !Numbers.looksLikeOne(name)).map(Column::key).toList();
    int best = -1;
    long most = 0;
    for (int i = 0; expect != Expect.ABSENT && i < Math.min(DEEPEST, rows.size()); i++) {
      Set<String> cells = rows.get(i).cells().stream().map(Column::key).collect(Collectors.toSet());
      long found = keys.stream().filter(cells::contains).count();
      if (found > most && i >= start(rows)) {
        best = i;
        most = found;
      }
    }
    return best;
  }

  /** Returns the place of the first row that is more than half as full as most are. */
  static int start(List<TableRow> rows) {
    int[] filled = rows.stream().mapToInt(TableRow::filled).sorted().toArray();
    for (int i = 0; i < Math.min(DEEPEST, rows.size()); i++) {
      if (2 * rows.get(i).filled() > filled[filled.length / 2]) {
        return i;
      }
    }
    return 0;
  }

  /** Tells whether the first of these rows is a header, though it has none of the names. */
  boolean isHeader(List<TableRow> rows, Path file) {
    if (expect == Expect.PRESENT || expect == Expect.ABSENT) {
      return expect == Expect.PRESENT;
    }
    TableRow first = rows.get(0);
    List<TableRow> rest = rows.subList(1, rows.size());
    int likeData = 0;
    int likeNames = 0;
    boolean repeats = false;
    for (int place = 0; place < first.cells().size(); place++) {
      int column = place;
      String cell = first.cell(column);
      if (Numbers.fill(rest, column)) {
        likeData += Numbers.looksLikeOne(cell) ? 1 : 0;
        likeNames += Numbers.looksLikeOne(cell) || Cells.isMissing(cell) ? 0 : 1;
      } else {
        repeats |= !cell.isEmpty() && rest.stream().anyMatch(row -> row.cell(column).equals(cell));
      }
    }
    if (likeNames > 0 && likeData == 0) {
      return true;
    } else if (expect == Expect.UNLIKELY
        || (likeNames == 0 && !counts(first) && (likeData > 0 || repeats))
        || !names.stream().allMatch(Numbers::looksLikeOne)) {
      // Where a name was asked for and not found, that is the error to report.
      return expect != Expect.UNLIKELY && likeData == 0 && !repeats;
    }
    throw new InputException(
        "Row %s of %s, which starts with %s, could be a header or data. Say which, with --header present or --header absent."
            .formatted(first.number(), file, Cells.quoted(first.cell(0))));
  }

  /** Tells whether a row's numbers go 0, 1, 2 and so on, as the names that pandas makes up do. */
  private static boolean counts(TableRow row) {
    List<String> numbers = row.cells().stream().filter(Numbers::looksLikeOne).toList();
    return numbers.size() > 2
        && IntStream.range(0, numbers.size())
            .allMatch(i -> numbers.get(i).equals(String.valueOf(i)));
  }
}
