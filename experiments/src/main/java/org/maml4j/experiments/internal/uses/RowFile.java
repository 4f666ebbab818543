package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;

/**
 * The one or more rows of a file, prepared as in training.
 *
 * @param inputs gives those of the rows at some places
 * @param numbers gives the number by which a user finds the row at a place
 * @param labels for each row; none for queries, or in regression
 * @param targets scaled as tasks hold them; only for the support set of a regression
 * @param groups for each row, if the file has them
 */
record RowFile(
    Path file,
    int size,
    Function<int[], PlainArray> inputs,
    IntToLongFunction numbers,
    List<String> labels,
    @Nullable PlainArray targets,
    List<String> groups) {
  /** Returns words that name the row at a place. */
  String name(int row) {
    return "%s, row %s,".formatted(file, numbers.applyAsLong(row));
  }
}
