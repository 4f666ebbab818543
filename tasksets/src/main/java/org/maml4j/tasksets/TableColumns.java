package org.maml4j.tasksets;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.tasksets.internal.tables.TableOptions;

/**
 * Which columns of a table say what. A column goes by its name, in any letter case, or by its
 * number from 1. Each method returns a changed copy.
 *
 * <pre>{@code
 * Tasksets.table(Path.of("intents.csv"), TableColumns.label("intent").text("message")).shots(1).open();
 * Tasksets.table(Path.of("readings.csv"), TableColumns.target("load", "sensor").ignore("date")).open();
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on methods.
public final class TableColumns {
  private final Map<Hyperparameter<?>, Object> given;

  private TableColumns(Map<Hyperparameter<?>, Object> given) {
    this.given = given;
  }

  /** Starts on a classification, with the column of classes. */
  public static TableColumns label(String column) {
    return new TableColumns(Map.of(TableOptions.LABEL, column));
  }

  /** Starts on a regression, with the column to predict and the one that groups rows into tasks. */
  public static TableColumns target(String column, String taskBy) {
    return new TableColumns(Map.of(TableOptions.TARGET, column, TableOptions.TASK_BY, taskBy));
  }

  /** Picks the columns to learn from: all the others by default. */
  public TableColumns features(String... columns) {
    return with(TableOptions.FEATURES, listed(columns));
  }

  /** Leaves columns out of the features. */
  public TableColumns ignore(String... columns) {
    return with(TableOptions.IGNORE, listed(columns));
  }

  /** Reads columns as categories, even if they look like numbers. */
  public TableColumns categories(String... columns) {
    return with(TableOptions.CATEGORIES, listed(columns));
  }

  /** Reads a column as text, which is hashed into 8192 features. */
  public TableColumns text(String column) {
    return with(TableOptions.TEXT, column);
  }

  /** Reads a column as text, which is hashed into so many features. */
  public TableColumns text(String column, int features) {
    return text(column).with(TableOptions.TEXT_FEATURES, features);
  }

  /** Names the column with each class's parent class. */
  public TableColumns parent(String column) {
    return with(TableOptions.PARENT, column);
  }

  /** Splits the classes as a folder's lists say, such as {@code train.txt}, and pools all rows. */
  public TableColumns classLists(Path folder) {
    return with(TableOptions.CLASS_LISTS, folder.toAbsolutePath().toString());
  }

  /** Says whether the first row names the columns: as it looks by default. */
  public TableColumns header(boolean present) {
    return with(TableOptions.HEADER, present ? "present" : "absent");
  }

  /** Says whether the decimal mark is a comma or a point: as the numbers look by default. */
  public TableColumns decimalComma(boolean comma) {
    return with(TableOptions.DECIMAL, comma ? "comma" : "point");
  }

  /**
   * Returns them as the options of a run.
   *
   * @hidden serves the data set, and may change
   */
  public Hyperparameter.Values values() {
    return new Hyperparameter.Values() {
      @Override
      @SuppressWarnings("unchecked") // Each value was given with its option.
      public <T> T get(Hyperparameter<T> option) {
        return (T) given.getOrDefault(option, option.usual());
      }
    };
  }

  /** A name is found without its commas too. */
  private static String listed(String... columns) {
    return Stream.of(columns).map(name -> name.replace(',', ' ')).collect(Collectors.joining(","));
  }

  private <T> TableColumns with(Hyperparameter<T> option, T value) {
    if (!option.accepts(value)) {
      throw new InputException(
          "--%s is %s, but must be %s.".formatted(option.name(), value, option.expected()));
    }
    Map<Hyperparameter<?>, Object> all = new HashMap<>(given);
    all.put(option, value);
    return new TableColumns(all);
  }
}
