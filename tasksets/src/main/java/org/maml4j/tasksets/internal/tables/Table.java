package org.maml4j.tasksets.internal.tables;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.tables.ColumnValues.Names;
import org.maml4j.tasksets.internal.tables.ColumnValues.Reals;
import org.maml4j.tasksets.internal.tables.ColumnValues.Texts;

/** The used columns of one or more files, in memory, as they were written. Rows count from 0. */
public final class Table implements SourceRows {
  final Names labels = new Names();
  final Names groups = new Names();
  final Names parents = new Names();
  final Reals targets = new Reals();
  final List<ColumnValues> inputs;

  private final Schema schema;
  private final TableLimits limits;
  private final NavigableMap<Integer, Path> files = new TreeMap<>();
  private int[] numbers = new int[16];
  private int size;

  Table(Schema schema) {
    this.schema = schema;
    this.limits = new TableLimits(schema, Runtime.getRuntime().maxMemory());
    this.inputs =
        schema.inputs().stream()
            .<ColumnValues>map(
                input ->
                    switch (input.holds()) {
                      case NUMBERS -> new Reals();
                      case WORDS, CATEGORIES -> new Names();
                      case TEXT -> new Texts();
                    })
            .toList();
  }

  /**
   * Reads files with the same columns, one after the other.
   *
   * @param trained if there is one, it says which columns are the features
   */
  public static Table read(
      List<Path> paths,
      TableOptions options,
      @Nullable RowEncoding trained,
      Consumer<String> warn) {
    TableFile first = TableFile.open(paths.get(0), HeaderSearch.of(options));
    Schema schema =
        trained == null
            ? Schema.choose(first, options, warn)
            : trained.schema().in(first, false, false).answeredAs(first, options);
    Table table = new Table(schema);
    table.add(first, schema, warn);
    for (Path path : paths.subList(1, paths.size())) {
      TableFile file = TableFile.open(path, schema.search());
      table.add(file, schema.in(file, true, true), warn);
    }
    return table;
  }

  void add(TableFile file, Schema inFile, Consumer<String> warn) {
    files.put(size, file.path());
    new TableReader(this, file, inFile, limits).read(warn);
  }

  void endRow(int number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    numbers[size++] = number;
  }

  static InputException notCategories(Path file, Column column, String what) {
    return new InputException(
        "In %s, %s is not numbers, and has %s. Leave it out with --ignore %s, or read it with --text %s."
            .formatted(file, column, what, column.word(), column.word()));
  }

  Schema schema() {
    return schema;
  }

  /** Returns a row's target, in its own units. */
  public double target(int row) {
    return targets.get(row);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String name(int row) {
    return (schema.label().exists() ? labels : groups).cell(row);
  }

  @Override
  public @Nullable String parent(int row) {
    return schema.parent().exists() ? parents.cell(row) : null;
  }

  @Override
  public Path file(int row) {
    return Objects.requireNonNull(files.floorEntry(row)).getValue();
  }

  @Override
  public int number(int row) {
    return numbers[row];
  }

  @Override
  public long hash(int row) {
    long hash = schema.target().exists() ? SourceRows.mix(0, targets.hash(row)) : 0;
    for (ColumnValues values : inputs) {
      hash = SourceRows.mix(hash, values.hash(row));
    }
    return hash;
  }

  @Override
  public String layout() {
    return schema.inputs().stream()
        .map(
            input ->
                Column.key(input.column().name())
                    + switch (input.holds()) {
                      case NUMBERS -> ":number";
                      case WORDS, CATEGORIES -> ":category";
                      case TEXT -> ":text " + input.buckets();
                    })
        .collect(Collectors.joining(",", schema.target().exists() ? "target:" : "label:", ""));
  }

  @Override
  public Map<String, String> cells(int row) {
    Map<String, String> cells = new LinkedHashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      cells.put(schema.inputs().get(i).column().word(), inputs.get(i).cell(row));
    }
    return cells;
  }
}
