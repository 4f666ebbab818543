package org.maml4j.tasksets.internal.tables;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;

/**
 * What the columns of a table are used for.
 *
 * @param width how many columns the file has, used or not
 * @param decimal as {@code --decimal} says
 */
public record Schema(
    Column label,
    Column target,
    Column group,
    Column parent,
    List<Input> inputs,
    int width,
    String decimal) {
  /** What a column of features holds. */
  public enum Holds {
    NUMBERS,
    /** Categories by their look, among which a word such as NA is a missing value. */
    WORDS,
    /** Categories by the user's word. */
    CATEGORIES,
    TEXT
  }

  /**
   * A column of features.
   *
   * @param buckets into how many features it is hashed, if it is text
   */
  public record Input(Column column, Holds holds, int buckets) {}

  /** Picks the columns that the options name, and tells by the file's start what they hold. */
  static Schema choose(TableFile file, TableOptions options, Consumer<String> warn) {
    Map<Column, String> taken = new HashMap<>();
    Column label = claim(file, options, TableOptions.LABEL, taken);
    Column target = claim(file, options, TableOptions.TARGET, taken);
    Column group = claim(file, options, TableOptions.TASK_BY, taken);
    Column parent = claim(file, options, TableOptions.PARENT, taken);
    Column text = claim(file, options, TableOptions.TEXT, taken);
    for (Column ignored : all(file, options, TableOptions.IGNORE)) {
      take(ignored, TableOptions.IGNORE, taken);
    }
    Set<Column> features = all(file, options, TableOptions.FEATURES);
    features.stream()
        .filter(column -> !column.equals(text))
        .forEach(column -> take(column, TableOptions.FEATURES, taken));
    Set<Column> categories = all(file, options, TableOptions.CATEGORIES);
    List<Input> inputs = new ArrayList<>();
    for (Column column : file.columns()) {
      boolean named = categories.contains(column);
      if (column.equals(text)) {
        inputs.add(new Input(column, Holds.TEXT, options.values().get(TableOptions.TEXT_FEATURES)));
      } else if (features.isEmpty()
          ? !taken.containsKey(column) && (named || isUsual(file, column, warn))
          : features.contains(column)) {
        inputs.add(new Input(column, named ? Holds.CATEGORIES : byLook(file, column, warn), 0));
      } else if (named && !taken.containsKey(column)) {
        throw new InputException(
            "--categories names %s, but --features does not. Add it there.".formatted(column));
      }
    }
    if (inputs.isEmpty()) {
      throw new InputException(
          "%s has no column left to learn from. %s Separate cells by commas, semicolons or tabs."
              .formatted(file.path(), file.listing()));
    }
    return new Schema(
        label,
        target,
        group,
        parent,
        inputs,
        file.columns().size(),
        options.values().get(TableOptions.DECIMAL));
  }

  /** A column with no name beside named ones is a margin, or the row numbers of pandas or R. */
  private static boolean isUsual(TableFile file, Column column, Consumer<String> warn) {
    boolean empty = file.head().stream().allMatch(row -> row.cell(column.number() - 1).isEmpty());
    if (!column.name().isEmpty() || (!file.hasHeader() && !empty)) {
      if (countsRows(file.head(), column)) {
        warn.accept(
            "In %s, %s counts the rows, and is used as a feature. Leave it out with --ignore %s."
                .formatted(file.path(), column, column.word()));
      }
      return true;
    } else if (!empty) {
      warn.accept(
          "Column %s of %s has no name in the header, and is left out. To use it, give it one."
              .formatted(column.number(), file.path()));
    }
    return false;
  }

  private static boolean countsRows(List<TableRow> rows, Column column) {
    int place = column.number() - 1;
    int first = rows.get(0).cell(place).equals("0") ? 0 : 1;
    return IntStream.range(0, rows.size())
        .allMatch(i -> rows.get(i).cell(place).equals(String.valueOf(first + i)));
  }

  private static Holds byLook(TableFile file, Column column, Consumer<String> warn) {
    int place = column.number() - 1;
    if (Numbers.fill(file.head(), place)) {
      return Holds.NUMBERS;
    }
    file.head().stream()
        .map(row -> row.cell(place))
        .filter(Numbers::startsWithOne)
        .findFirst()
        .ifPresent(
            cell ->
                warn.accept(
                    "In %s, %s is read as categories, though it has numbers such as %s. If that is right, say so with --categories."
                        .formatted(file.path(), column, Cells.quoted(cell))));
    return Holds.WORDS;
  }

  private static Column claim(
      TableFile file,
      TableOptions options,
      Hyperparameter<String> option,
      Map<Column, String> taken) {
    if (!options.has(option)) {
      return Column.NONE;
    }
    Column column = named(file, option, options.values().get(option).strip());
    take(column, option, taken);
    return column;
  }

  private static void take(
      Column column, Hyperparameter<String> option, Map<Column, String> taken) {
    String other = taken.put(column, option.name());
    if (other != null) {
      throw new InputException(
          "--%s and --%s both name %s. Keep it in one.".formatted(other, option.name(), column));
    }
  }

  private static Set<Column> all(
      TableFile file, TableOptions options, Hyperparameter<String> option) {
    return options.list(option).stream()
        .map(word -> named(file, option, word))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Column named(TableFile file, Hyperparameter<String> option, String word) {
    return file.find(word)
        .or(
            () ->
                file.columns().stream()
                    .filter(column -> word.equals(String.valueOf(column.number())))
                    .findFirst())
        .orElseThrow(
            () ->
                new InputException(
                    "--%s names %s, but %s has no such column. %s"
                        .formatted(
                            option.name(), Cells.quoted(word), file.path(), file.listing())));
  }

  /** Returns this with the columns that say what a row is as some options name them in a file. */
  Schema answeredAs(TableFile file, TableOptions options) {
    Map<Column, String> taken = new HashMap<>();
    inputs.forEach(input -> taken.put(input.column(), TableOptions.FEATURES.name()));
    return new Schema(
        claim(file, options, TableOptions.LABEL, taken),
        claim(file, options, TableOptions.TARGET, taken),
        claim(file, options, TableOptions.TASK_BY, taken),
        claim(file, options, TableOptions.PARENT, taken),
        inputs,
        file.columns().size(),
        options.values().get(TableOptions.DECIMAL));
  }

  /**
   * Returns this for a file that came after training. Commas between its cells leave the mark open.
   */
  Schema forLater(TableFile file) {
    boolean open =
        decimal.equals("comma") && file instanceof DelimitedFile cut && cut.separator() == ',';
    return open ? new Schema(label, target, group, parent, inputs, width, "auto") : this;
  }

  /** Returns how the header of another file of this kind is found. */
  HeaderSearch search() {
    List<String> names =
        Stream.concat(Stream.of(label, target, group), inputs.stream().map(Input::column))
            .map(Column::name)
            .filter(name -> !name.isEmpty())
            .toList();
    return new HeaderSearch(
        names, names.isEmpty() ? HeaderSearch.Expect.UNLIKELY : HeaderSearch.Expect.PRESENT);
  }

  /**
   * Finds the same columns in another file: by name, or without names by place.
   *
   * @param answered whether it must have the label or the target
   * @param grouped whether it must have the group and the parent
   */
  Schema in(TableFile file, boolean answered, boolean grouped) {
    Column answer = label.exists() ? label : target;
    List<Integer> places = new ArrayList<>(IntStream.rangeClosed(1, width).boxed().toList());
    if (!answered && file.columns().size() == inputs.size()) {
      places.retainAll(
          inputs.stream().map(input -> input.column().number()).collect(Collectors.toSet()));
    } else if (!answered && file.columns().size() < width) {
      places.remove(Integer.valueOf(answer.number()));
    }
    return new Schema(
        answered ? match(label, file, places, true) : Column.NONE,
        answered ? match(target, file, places, true) : Column.NONE,
        match(group, file, places, grouped),
        grouped ? match(parent, file, places, true) : Column.NONE,
        inputs.stream()
            .map(
                each ->
                    new Input(
                        match(each.column(), file, places, true), each.holds(), each.buckets()))
            .toList(),
        file.columns().size(),
        decimal);
  }

  /**
   * The places are those numbers of this schema's columns that the file has, if it has no names.
   */
  private Column match(Column column, TableFile file, List<Integer> places, boolean needed) {
    if (!column.exists()) {
      return column;
    } else if (!column.name().isEmpty()) {
      Optional<Column> found = file.find(column.name());
      if (needed && found.isEmpty()) {
        throw new InputException(
            "%s lacks the %s of the training data. %s Add it, under a header."
                .formatted(file.path(), column, file.listing()));
      }
      return found.orElse(Column.NONE);
    } else if (places.size() != file.columns().size()) {
      throw new InputException(
          "%s has %s columns, but the training data has %s, which go by number. Give the same columns in the same order."
              .formatted(file.path(), file.columns().size(), width));
    }
    int place = places.indexOf(column.number());
    return place < 0 ? Column.NONE : file.columns().get(place);
  }
}
