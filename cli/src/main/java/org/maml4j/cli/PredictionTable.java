package org.maml4j.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Prediction;
import org.maml4j.experiments.RowPrediction;
import org.maml4j.experiments.internal.analysis.Csv;
import org.maml4j.internal.Printable;

/** Predictions as lines, JSON and CSV, which have the same columns. */
record PredictionTable(List<String> columns, List<List<@Nullable Object>> rows) {
  private static final String PROBABILITY = "probability";

  static PredictionTable ofImages(List<Prediction> predictions) {
    return new PredictionTable(
        List.of("image", "label", PROBABILITY),
        predictions.stream()
            .map(each -> row(each.image().toString(), each.label(), each.probability()))
            .toList());
  }

  /** Takes one or more predictions of one run. */
  static PredictionTable ofRows(List<RowPrediction> predictions) {
    int targets = predictions.get(0).values().size();
    boolean grouped = predictions.stream().anyMatch(each -> each.group().isPresent());
    List<String> columns = new ArrayList<>(List.of("file", "row"));
    if (targets == 0) {
      columns.addAll(List.of("label", PROBABILITY));
    } else if (grouped) {
      columns.add("group");
    }
    for (int i = 0; i < targets; i++) {
      columns.add(targets == 1 ? "value" : "value_" + i);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (RowPrediction each : predictions) {
      List<@Nullable Object> row = row(each.file().toString(), each.row());
      each.label().ifPresent(label -> row.addAll(List.of(label, each.probability())));
      if (grouped) {
        row.add(each.group().orElse(null));
      }
      row.addAll(each.values());
      rows.add(row);
    }
    return new PredictionTable(columns, rows);
  }

  private static List<@Nullable Object> row(Object... cells) {
    return new ArrayList<>(Arrays.asList(cells));
  }

  List<String> lines() {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> text(columns.get(i), row.get(i)))
                    .collect(Collectors.joining("\t")))
        .toList();
  }

  private static String text(String column, @Nullable Object cell) {
    if (!(cell instanceof Double number)) {
      return Printable.name(Objects.toString(cell, ""));
    }
    return String.format(Locale.ROOT, column.equals(PROBABILITY) ? "%.4f" : "%.7g", number);
  }

  List<Map<String, @Nullable Object>> json() {
    List<Map<String, @Nullable Object>> objects = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (int i = 0; i < row.size(); i++) {
        object.put(columns.get(i), row.get(i));
      }
      objects.add(object);
    }
    return objects;
  }

  void writeCsv(Path file) {
    List<List<@Nullable Object>> all = new ArrayList<>();
    all.add(new ArrayList<>(columns));
    all.addAll(rows);
    Csv.writeMarked(file, all);
  }
}
