package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a row of a table, a vector or another array was taken for: a class, or real values. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
public final class RowPrediction {
  private final Path file;
  private final long row;
  private final @Nullable String label;
  private final double probability;
  private final @Nullable String group;
  private final List<Double> values;

  /**
   * Wraps a class.
   *
   * @hidden only predictors make one
   */
  public RowPrediction(Path file, long row, String label, double probability) {
    this.file = file;
    this.row = row;
    this.label = label;
    this.probability = probability;
    this.group = null;
    this.values = List.of();
  }

  /**
   * Wraps real values.
   *
   * @hidden only predictors make one
   */
  public RowPrediction(Path file, long row, @Nullable String group, List<Double> values) {
    this.file = file;
    this.row = row;
    this.label = null;
    this.probability = Double.NaN;
    this.group = group;
    this.values = List.copyOf(values);
  }

  /** Returns the file of queries. */
  public Path file() {
    return file;
  }

  /** Returns the row's number: in a table as a spreadsheet counts, and in an array from 0. */
  public long row() {
    return row;
  }

  /** Returns the likeliest class of the support set; empty in regression. */
  public Optional<String> label() {
    return Optional.ofNullable(label);
  }

  /** Returns that class's share of a softmax over the support set's classes; NaN in regression. */
  public double probability() {
    return probability;
  }

  /** Returns the row's group in a regression, if its file has that column. */
  public Optional<String> group() {
    return Optional.ofNullable(group);
  }

  /** Returns a value for each target, in the target's own units; none with classes. */
  public List<Double> values() {
    return values;
  }

  @Override
  public String toString() {
    return "%s, row %s: %s"
        .formatted(
            file,
            row,
            label == null ? values : String.format(Locale.ROOT, "%s (%.4f)", label, probability));
  }
}
