package org.maml4j.tasksets.internal.tables;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.maml4j.InputException;

/** Refuses a table that is too large, as early as that can be known. */
final class TableLimits {
  static final int MOST_ROWS = 10_000_000;
  static final int MOST_CATEGORIES = 1000;

  private static final long MOST_BYTES = 4_000_000_000L;
  private static final int MOST_COLUMNS = 20_000;

  /** Its number, its class, and its place in that class. */
  private static final int BYTES_OF_ANY_ROW = 24;

  private final long heap;
  private final long rowBytes;
  private long rows;
  private long bytes;

  /** Starts to count the rows of one table, which may take two thirds of a heap. */
  TableLimits(Schema schema, long heap) {
    this.heap = heap;
    this.rowBytes = BYTES_OF_ANY_ROW + (long) Double.BYTES * schema.inputs().size();
  }

  static void requireBytes(Path file) throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw new InputException(
          "%s has %s MB, and the limit is 4 GB. Keep fewer rows or columns."
              .formatted(file, Files.size(file) / 1_000_000));
    }
  }

  static void requireColumns(Path file, int columns) {
    if (columns > MOST_COLUMNS) {
      throw new InputException(
          "%s has more than %s columns, which is the limit. Save wide rows as arrays, for --dataset vectors."
              .formatted(file, MOST_COLUMNS));
    }
  }

  /** Refuses a file by its lines, which are counted far faster than they are parsed. */
  void foresee(TableFile file) throws IOException {
    long room = Math.min(MOST_ROWS - rows, (2 * (heap / 3) - bytes) / rowBytes);
    List<TableRow> head = file.head();
    if (Files.size(file.path()) / 2 <= room || head.size() < 2 || !file.hasRowsAsLines()) {
      return;
    }
    long breaks =
        head.stream()
            .flatMap(row -> row.cells().stream())
            .flatMapToInt(String::chars)
            .filter(sign -> sign == '\n')
            .count();
    double linesOfARow =
        (head.get(head.size() - 1).number() - head.get(0).number() + breaks) / (head.size() - 1.0);
    // A file at the very limit is left to the exact count.
    double rowsOfALine = 0.99 / linesOfARow;
    long expected = (long) (rowsOfALine * lines(file.path(), (long) ((room + 2) / rowsOfALine)));
    if (expected > room) {
      require(file.path(), rows + expected, bytes + expected * rowBytes);
    }
  }

  /** Counts lines until there are too many, and then takes the rest of the file to be like them. */
  private static long lines(Path file, long tooMany) throws IOException {
    long lines = 0;
    long seen = 0;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] block = new byte[1 << 16];
      for (int size = in.read(block); size > 0 && lines <= tooMany; size = in.read(block)) {
        seen += size;
        for (int i = 0; i < size; i++) {
          lines += block[i] == '\n' ? 1 : 0;
        }
      }
    }
    return (long) ((double) lines * Files.size(file) / seen);
  }

  /** Counts a row, with the bytes that its text takes. */
  void add(Path file, long textBytes) {
    rows++;
    bytes += rowBytes + textBytes;
    require(file, rows, bytes);
  }

  private void require(Path file, long allRows, long allBytes) {
    if (allRows > MOST_ROWS) {
      throw new InputException(
          "%s takes the table past 10 million rows, which is the limit. Keep a sample of each class or group."
              .formatted(file));
    } else if (allBytes > 2 * (heap / 3)) {
      throw new InputException(
          "%s takes the table to about %s MB in memory, and the limit is two thirds of Java's %s MB. Start Java with -Xmx%sg or more, or keep fewer rows or --features."
              .formatted(file, allBytes >> 20, heap >> 20, ((allBytes * 2) >> 30) + 1));
    }
  }
}
