package org.maml4j.tasksets.internal.tables;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.tasksets.internal.text.Ngrams;

/** The options of a table, as flags or {@code TableColumns} gave them. */
public record TableOptions(Hyperparameter.Values values) {
  public static final Hyperparameter<String> LABEL =
      Hyperparameter.of(
          "label", "", "The column of classes: its name in any letter case, or its number from 1.");
  public static final Hyperparameter<String> TARGET =
      Hyperparameter.of("target", "", "The column of numbers to predict. It needs --task-by.");
  public static final Hyperparameter<String> TASK_BY =
      Hyperparameter.of(
          "task-by", "", "The column that groups the rows of a regression into tasks.");
  public static final Hyperparameter<String> FEATURES =
      Hyperparameter.of(
              "features", "", "The columns to learn from, such as A,B. Without it, all the others.")
          .trainingOnly();
  public static final Hyperparameter<String> IGNORE =
      Hyperparameter.of("ignore", "", "Columns that are no features, such as id,date.")
          .trainingOnly();
  public static final Hyperparameter<String> CATEGORIES =
      Hyperparameter.of(
              "categories", "", "Columns that are categories, even if they look like numbers.")
          .trainingOnly();
  public static final Hyperparameter<String> TEXT =
      Hyperparameter.of(
          "text", "", "A column of text, which becomes hashed word and character n-grams.");
  public static final Hyperparameter<Integer> TEXT_FEATURES =
      Hyperparameter.of("text-features", 8192, "How many features a text is hashed into.")
          .where("from 16 to " + Ngrams.MOST_BUCKETS, n -> n >= 16 && n <= Ngrams.MOST_BUCKETS);
  public static final Hyperparameter<String> PARENT =
      Hyperparameter.of("parent", "", "The column with each class's parent class.");
  public static final Hyperparameter<String> CLASS_LISTS =
      Hyperparameter.of(
          "class-lists",
          "",
          "A folder with a list of classes for each split, such as train.txt. The rows of all files"
              + " are then pooled.");
  public static final Hyperparameter<String> HEADER =
      Hyperparameter.of("header", "auto", "Whether a table's first row names its columns.")
          .where("auto, present or absent", Set.of("auto", "present", "absent")::contains);
  public static final Hyperparameter<String> DECIMAL =
      Hyperparameter.of("decimal", "auto", "A table's decimal mark.")
          .where("auto, point or comma", Set.of("auto", "point", "comma")::contains);

  /** All of them, in the manual's order. */
  public static final List<Hyperparameter<?>> ALL =
      List.of(
          LABEL,
          TARGET,
          TASK_BY,
          FEATURES,
          IGNORE,
          CATEGORIES,
          TEXT,
          TEXT_FEATURES,
          PARENT,
          CLASS_LISTS,
          HEADER,
          DECIMAL);

  /** Tells whether an option that has no value by default has one. */
  public boolean has(Hyperparameter<String> option) {
    return !values.get(option).isBlank();
  }

  List<String> list(Hyperparameter<String> option) {
    return Stream.of(values.get(option).split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Returns the columns that a file must have, beside its features. */
  List<String> named() {
    return Stream.of(LABEL, TARGET, TASK_BY, TEXT).filter(this::has).map(values::get).toList();
  }

  /** Refuses options that contradict each other, or that do not say what is to be learned. */
  public void check() {
    if (has(LABEL) == has(TARGET)) {
      throw new InputException(
          (has(LABEL)
                  ? "--label and --target are both given."
                  : "--dataset table needs to know what to predict.")
              + " Give either --label COLUMN for classes, or --target COLUMN and --task-by COLUMN"
              + " for regression.");
    } else if (has(TARGET) && !has(TASK_BY)) {
      throw new InputException(
          "--target needs --task-by. Name the column whose values tell one task's rows from"
              + " another's, such as a sensor or a site.");
    } else if (has(LABEL) && has(TASK_BY)) {
      throw new InputException(
          "--task-by groups the rows of a regression, but --label makes classes. Leave it out, or"
              + " name the classes' groups with --parent.");
    } else if (has(TARGET) && has(PARENT)) {
      throw new InputException(
          "--parent groups classes, but --target makes a regression. Leave it out.");
    } else if (!has(TEXT) && !values.get(TEXT_FEATURES).equals(TEXT_FEATURES.usual())) {
      throw new InputException(
          "--text-features needs --text. Name the column of text, or leave it out.");
    }
  }
}
