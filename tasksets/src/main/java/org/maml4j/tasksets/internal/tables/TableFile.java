package org.maml4j.tasksets.internal.tables;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Text;

/** One file of rows, whose start has been looked at. */
sealed interface TableFile permits DelimitedFile, JsonLinesFile {
  /** So many rows at the start tell the layout, and what each column holds. */
  int HEAD_ROWS = 1000;

  /** The start ends early, after so many characters. */
  int HEAD_CHARACTERS = 1 << 21;

  Path path();

  /** Returns all columns. Without a header, none has a name. */
  List<Column> columns();

  /** Returns the first rows of data. */
  List<TableRow> head();

  /** Tells whether nothing but a point can be expected as a decimal mark. */
  boolean favoursPoint();

  /** Tells whether the number of lines says how many rows there are. */
  boolean hasRowsAsLines();

  /** Hands over every row of data, in order. */
  void scan(Consumer<TableRow> each, Consumer<String> warn) throws IOException;

  default boolean hasHeader() {
    return columns().stream().anyMatch(column -> !column.name().isEmpty());
  }

  /** Finds out what kind of table a file is, and where its rows start. */
  static TableFile open(Path path, HeaderSearch search) {
    try {
      TableLimits.requireBytes(path);
      Text.Source text = Text.of(path, 2L * HEAD_CHARACTERS);
      String start;
      try (BufferedReader in = text.open()) {
        char[] first = new char[256];
        start = new String(first, 0, Math.max(0, in.read(first)));
      }
      if (start.startsWith("PK\3\4")
          || start.startsWith("PAR1")
          || Cells.stripped(start).indexOf(0) >= 0) {
        throw new InputException(
            path
                + " has bytes that text does not have, such as NUL. Save a workbook or a Parquet"
                + " file as CSV in UTF-8, unpack an archive, and read arrays with --dataset"
                + " vectors.");
      }
      boolean json =
          start.matches("(?s)\\s*(\\[\\s*)?\\{\\s*\".*")
              || path.toString().matches("(?i).*\\.(jsonl?|ndjson)");
      TableFile file = json ? JsonLinesFile.open(text) : DelimitedFile.open(text, search);
      if (file.head().isEmpty()) {
        throw new InputException(
            path + " has no rows of data. Give a table with one example in each row.");
      }
      return file;
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  static InputException unreadable(Path path, IOException e) {
    return new InputException(
        "%s cannot be read: %s. Check it, or name another file.".formatted(path, Causes.of(e)), e);
  }

  /** Finds a column by its name, as it is spelled or else in any letter case. */
  default Optional<Column> find(String word) {
    String name = Cells.stripped(word);
    List<Column> found = columns().stream().filter(column -> column.name().equals(name)).toList();
    if (found.isEmpty()) {
      String key = Column.key(name);
      found =
          columns().stream()
              .filter(column -> !key.isEmpty() && Column.key(column.name()).equals(key))
              .toList();
    }
    if (found.size() > 1) {
      throw new InputException(
          "Columns %s and %s of %s are both called %s. Rename one."
              .formatted(found.get(0).number(), found.get(1).number(), path(), Cells.quoted(name)));
    }
    return found.stream().findFirst();
  }

  /** Says what columns there are, for a message. */
  default String listing() {
    if (!hasHeader()) {
      return "It seems to have no header, so its columns go by number, from 1 to "
          + columns().size()
          + ".";
    }
    List<String> names =
        columns().stream()
            .map(Column::name)
            .filter(name -> !name.isEmpty())
            .map(Cells::quoted)
            .toList();
    int shown = Math.min(names.size(), 20);
    return "Its columns are "
        + String.join(", ", names.subList(0, shown))
        + (shown < names.size() ? " and more." : ".");
  }
}
