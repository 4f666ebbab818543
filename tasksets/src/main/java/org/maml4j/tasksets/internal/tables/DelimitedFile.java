package org.maml4j.tasksets.internal.tables;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Text;

/**
 * A table with commas, semicolons, tabs or bars between its cells.
 *
 * @param text its start
 * @param titles the rows above the table
 */
record DelimitedFile(
    Text.Source text,
    char separator,
    List<TableRow> titles,
    List<Column> columns,
    List<TableRow> head)
    implements TableFile {
  /** Commas come last, as decimal commas can cut every row into as many parts. */
  private static final String SEPARATORS = "\t;|,";

  private static final CsvFactory CSV = new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES);

  /** The start of a file as one separator cuts it, with the error that ended it, if one did. */
  private record Cut(char separator, List<TableRow> rows, @Nullable InputException error) {
    /** Names count for most, then having columns, then rows of one length. */
    double score(HeaderSearch search) {
      Map.Entry<Integer, Long> usual =
          rows.stream()
              .collect(
                  Collectors.groupingBy(
                      row -> row.cells().size(), TreeMap::new, Collectors.counting()))
              .entrySet()
              .stream()
              .max(
                  Map.Entry.<Integer, Long>comparingByValue()
                      .thenComparing(Map.Entry.comparingByKey()))
              .orElse(Map.entry(0, 0L));
      int named = search.byName(rows);
      boolean columns = named < 0 ? usual.getKey() > 1 : rows.get(named).cells().size() > 1;
      double even = usual.getValue() / (rows.size() + (error == null ? 0.0 : 1.0));
      return (named < 0 ? 0 : 4) + (columns ? 2 : 0) + even;
    }
  }

  static DelimitedFile open(Text.Source text, HeaderSearch search) throws IOException {
    Cut best = cut(text, SEPARATORS.charAt(0));
    for (char separator : SEPARATORS.substring(1).toCharArray()) {
      Cut other = cut(text, separator);
      best = other.score(search) > best.score(search) ? other : best;
    }
    List<TableRow> rows = best.rows();
    if (best.error() != null) {
      throw best.error();
    } else if (rows.isEmpty()) {
      return new DelimitedFile(text, best.separator(), rows, List.of(), rows);
    }
    int named = search.byName(rows);
    int start = named < 0 ? HeaderSearch.start(rows) : named;
    List<TableRow> table = rows.subList(start, rows.size());
    boolean header = named >= 0 || search.isHeader(table, text.file());
    TableRow first = table.get(0);
    List<Column> columns =
        IntStream.range(0, header ? first.cells().size() : usualReach(table))
            .mapToObj(i -> new Column(header ? Cells.canonical(first.cell(i)) : "", i + 1))
            .toList();
    return new DelimitedFile(
        text,
        best.separator(),
        rows.subList(0, start),
        columns,
        table.subList(header ? 1 : 0, table.size()));
  }

  private static int usualReach(List<TableRow> rows) {
    return rows.stream().mapToInt(TableRow::reach).sorted().toArray()[rows.size() / 2];
  }

  private static Cut cut(Text.Source text, char separator) throws IOException {
    List<TableRow> rows = new ArrayList<>();
    long[] characters = {0};
    try {
      read(
          text,
          separator,
          unused -> {},
          row -> {
            rows.add(row);
            characters[0] += row.cells().stream().mapToLong(cell -> cell.length() + 1L).sum();
            return rows.size() < HEAD_ROWS && (rows.size() < 30 || characters[0] < HEAD_CHARACTERS);
          });
      return new Cut(separator, rows, null);
    } catch (InputException e) {
      return new Cut(separator, rows, e);
    }
  }

  /**
   * Hands over the rows that are not blank, for as long as more are wanted.
   *
   * @param merged hears the number of a row that seems to have swallowed others
   */
  private static void read(
      Text.Source text, char separator, IntConsumer merged, Predicate<TableRow> wantsMore)
      throws IOException {
    int number = 1;
    try (CsvParser parser = CSV.createParser(text.open())) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      for (int width = 0; parser.nextToken() == JsonToken.START_ARRAY; number++) {
        List<String> cells = new ArrayList<>(width);
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          String cell = parser.getText();
          if (holdsRows(cell, separator, cells.size(), width)) {
            merged.accept(number);
          }
          cells.add(Cells.stripped(cell));
          TableLimits.requireColumns(text.file(), cells.size());
        }
        width = cells.size();
        TableRow row = new TableRow(number, cells);
        if (row.reach() > 0 && !wantsMore.test(row)) {
          return;
        }
      }
    } catch (JsonProcessingException e) {
      throw new InputException(
          "Row %s of %s has a stray or unclosed quote. Put such a cell in quotes, and write each quote in it twice."
              .formatted(number, text.file()),
          e);
    }
  }

  /** Two stray quotes make one cell of the rows between them, with all their separators. */
  private static boolean holdsRows(String cell, char separator, int place, int width) {
    if (cell.indexOf('\n') < 0 || width < 2) {
      return false;
    }
    long[] counts =
        cell.lines()
            .filter(line -> !line.isBlank())
            .mapToLong(line -> line.chars().filter(sign -> sign == separator).count())
            .toArray();
    int last = counts.length - 1;
    return last > 0
        && IntStream.rangeClosed(0, last)
            .allMatch(i -> counts[i] == (i == last ? place : width - 1 - (i == 0 ? place : 0)));
  }

  @Override
  public Path path() {
    return text.file();
  }

  @Override
  public boolean favoursPoint() {
    return separator != ';';
  }

  @Override
  public void scan(Consumer<TableRow> each, Consumer<String> warn) throws IOException {
    if (!titles.isEmpty()) {
      String title = String.join(" ", titles.get(0).cells()).strip();
      warn.accept(
          "What stands above the table in %s is taken for a title: %s%s."
              .formatted(
                  path(),
                  Cells.quoted(title),
                  titles.size() > 1 ? " and " + (titles.size() - 1) + " more" : ""));
    }
    int first = head.get(0).number();
    boolean header = hasHeader();
    List<Integer> merged = new ArrayList<>();
    List<Integer> uneven = new ArrayList<>();
    read(
        Text.of(path()),
        separator,
        merged::add,
        row -> {
          if (row.number() < first) {
            return true;
          } else if (header && repeatsHeader(row)) {
            warn.accept(
                "Row %s of %s repeats the header, and is left out."
                    .formatted(row.number(), path()));
          } else if (row.reach() > columns.size()) {
            throw new InputException(
                "Row %s of %s has %s cells, but the table has %s columns. Put quotes around a cell that holds %s."
                    .formatted(
                        row.number(),
                        path(),
                        row.reach(),
                        columns.size(),
                        separator == '\t' ? "a tab" : "\"" + separator + "\""));
          } else {
            if (row.cells().size() != columns.size()
                && row.cells().size() != head.get(0).cells().size()) {
              uneven.add(row.number());
            }
            each.accept(row);
          }
          return true;
        });
    doubt(
        merged,
        "has a cell in quotes that seems to hold further rows. If a quote is part of the text, put"
            + " its cell in quotes, and write it twice",
        warn);
    doubt(
        uneven,
        "has more or fewer cells than the others. Check that its values stand in their columns",
        warn);
  }

  private void doubt(List<Integer> rows, String what, Consumer<String> warn) {
    if (!rows.isEmpty()) {
      warn.accept(
          "Row %s of %s %s. Such rows: %s.".formatted(rows.get(0), path(), what, rows.size()));
    }
  }

  private boolean repeatsHeader(TableRow row) {
    for (Column column : columns) {
      if (!row.cell(column.number() - 1).equals(column.name())) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean hasRowsAsLines() {
    return true;
  }
}
