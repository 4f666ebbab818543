package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.maml4j.internal.Printable;

/** Rows of text in aligned columns. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  /** Adds a row: a cell, then those of the options, then the rest. The first row is the header. */
  TextTable row(String first, List<String> options, String... rest) {
    rows.add(
        Stream.of(List.of(first), options, List.of(rest))
            .flatMap(List::stream)
            .map(Printable::name)
            .toList());
    return this;
  }

  List<String> lines() {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
