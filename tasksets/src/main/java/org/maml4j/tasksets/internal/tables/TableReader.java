package org.maml4j.tasksets.internal.tables;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.tables.ColumnValues.Names;
import org.maml4j.tasksets.internal.tables.ColumnValues.Reals;
import org.maml4j.tasksets.internal.tables.ColumnValues.Texts;

/** Adds the rows of one file to a table, and names the first value that cannot be used. */
final class TableReader {
  /** What a new name of a class or a group takes, beside its characters. */
  private static final int BYTES_OF_A_NAME = 300;

  private final Table table;
  private final TableFile file;
  private final Schema schema;
  private final TableLimits limits;
  private final Numbers[] numbers;

  /** Takes the table's columns as they lie in this file. */
  TableReader(Table table, TableFile file, Schema schema, TableLimits limits) {
    this.table = table;
    this.file = file;
    this.schema = schema;
    this.limits = limits;
    List<Column> numeric =
        Stream.concat(
                Stream.of(schema.target()).filter(Column::exists),
                schema.inputs().stream()
                    .filter(input -> input.holds() == Schema.Holds.NUMBERS)
                    .map(Schema.Input::column))
            .toList();
    numbers = new Numbers[file.columns().size() + 1];
    Numbers.of(file, numeric, schema.decimal())
        .forEach((column, reader) -> numbers[column.number()] = reader);
  }

  void read(Consumer<String> warn) {
    try {
      limits.foresee(file);
      file.scan(this::add, warn);
    } catch (IOException e) {
      throw TableFile.unreadable(file.path(), e);
    }
  }

  private void add(TableRow row) {
    long bytes =
        name(row, schema.label(), table.labels)
            + name(row, schema.group(), table.groups)
            + name(row, schema.parent(), table.parents);
    if (schema.target().exists()) {
      table.targets.add(number(row, schema.target()));
    }
    for (int i = 0; i < schema.inputs().size(); i++) {
      Schema.Input input = schema.inputs().get(i);
      ColumnValues values = table.inputs.get(i);
      if (values instanceof Reals reals) {
        reals.add(number(row, input.column()));
      } else if (values instanceof Texts texts) {
        bytes += texts.add(cell(row, input.column()), input.buckets());
      } else if (values instanceof Names names) {
        category(row, input, names);
      }
    }
    table.endRow(row.number());
    limits.add(file.path(), bytes);
  }

  private long name(TableRow row, Column column, Names names) {
    if (!column.exists()) {
      return 0;
    }
    String cell = cell(row, column);
    return names.add(cell) ? BYTES_OF_A_NAME + 2L * cell.length() : 0;
  }

  private void category(TableRow row, Schema.Input input, Names names) {
    Column column = input.column();
    String cell = cell(row, column);
    if (!names.add(cell)) {
      return;
    }
    if (input.holds() == Schema.Holds.WORDS && Cells.isMissing(cell)) {
      throw bad(
          row,
          column,
          "which stands for a missing value. Fill it in, remove the row, or make it a category with"
              + " --categories "
              + column.word()
              + ".");
    } else if (names.names().size() > TableLimits.MOST_CATEGORIES) {
      throw Table.notCategories(
          file.path(),
          column,
          "more than "
              + TableLimits.MOST_CATEGORIES
              + " different values, which is the limit for categories");
    }
  }

  private double number(TableRow row, Column column) {
    String cell = cell(row, column);
    Numbers reader = numbers[column.number()];
    double value = reader.read(cell);
    if (Math.abs(value) <= Float.MAX_VALUE) {
      return value;
    } else if (!Double.isNaN(value)) {
      throw bad(row, column, "which is too large for float32. Mend it, or remove the row.");
    } else if (Cells.isMissing(cell)) {
      throw bad(row, column, "which stands for a missing value. Fill it in, or remove the row.");
    }
    String other =
        column.equals(schema.target())
            ? ""
            : ", or read the column with --categories " + column.word();
    throw bad(
        row,
        column,
        reader
            .doubt(cell)
            .orElse(
                "which is not a plain number. Write it without units or other signs, remove the row"
                    + other
                    + "."));
  }

  private String cell(TableRow row, Column column) {
    String cell = row.cell(column.number() - 1);
    if (cell.isEmpty()) {
      boolean unused =
          schema.inputs().stream().anyMatch(input -> input.column().equals(column))
              && file.head().stream().allMatch(each -> each.cell(column.number() - 1).isEmpty());
      throw new InputException(
          "Row %s of %s has no value in %s. Fill it in, or %s."
              .formatted(
                  row.number(),
                  file.path(),
                  column,
                  unused
                      ? "leave the empty column out with --ignore " + column.word()
                      : "remove the row"));
    } else if (cell.equals(Cells.NESTED)) {
      throw new InputException(
          "Row %s of %s has a list or an object in %s. Give each value a key of its own, or leave the column out with --ignore."
              .formatted(row.number(), file.path(), column));
    }
    return cell;
  }

  private InputException bad(TableRow row, Column column, String why) {
    return new InputException(
        "Row %s of %s has %s in %s, %s"
            .formatted(
                row.number(),
                file.path(),
                Cells.quoted(row.cell(column.number() - 1)),
                column,
                why));
  }
}
