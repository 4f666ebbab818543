package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.RowPrediction;
import org.maml4j.tasksets.internal.sampling.DataSet;

/** Gives rows a class or real values, after adapting on a file of rows that have theirs. */
public final class RowPredicting implements Predicting {
  /** The fewest rows whose inputs are held in memory at a time. */
  private static final int CHUNK = 256;

  /** Stands for the group of rows that have none. */
  private static final String ALL = "";

  private final Adapter adapter;
  private final Listener listener;
  private final RowFormat format;
  private final RowFile support;
  private final List<String> labels;
  private final Map<String, List<Integer>> supportByGroup;

  /** A file may have thousands of groups, so only the latest one's weights are kept. */
  private @Nullable Adapted adapted;

  private String adaptedGroup = ALL;
  private boolean closed;

  RowPredicting(Adapter adapter, Path file, Listener listener) {
    this.adapter = adapter;
    this.listener = listener;
    this.format = RowFormat.of(adapter.saved());
    this.support = format.read(file, true, listener::warn);
    this.labels = support.labels().stream().distinct().sorted().toList();
    this.supportByGroup = byGroup(support, true);
    if (labels.size() == 1) {
      throw new InputException(
          "--support %s has only the class \"%s\", but it takes two or more to choose from. Add rows of another."
              .formatted(file, labels.get(0)));
    }
    adapter.requireWays(file, labels.size());
    if (supportByGroup.size() == 1) {
      adaptedTo(supportByGroup.keySet().iterator().next());
    }
  }

  private static Map<String, List<Integer>> byGroup(RowFile rows, boolean grouped) {
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      String group = grouped && !rows.groups().isEmpty() ? rows.groups().get(row) : ALL;
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(row);
    }
    return groups;
  }

  @Override
  public List<String> labels() {
    return labels;
  }

  /** Answers for every row of some files, in order. */
  public List<RowPrediction> predict(List<Path> files) {
    if (closed) {
      throw new IllegalStateException("This predictor is closed.");
    }
    List<RowPrediction> predictions = new ArrayList<>();
    for (Path file : files) {
      RowFile queries = format.read(file, false, listener::warn);
      RowPrediction[] answers = new RowPrediction[queries.size()];
      int done = 0;
      for (Map.Entry<String, List<Integer>> group : matched(queries).entrySet()) {
        Adapted model = adaptedTo(group.getKey());
        int size = Math.max(CHUNK, model.classifier().batch());
        for (int first = 0; first < group.getValue().size(); first += size) {
          int[] rows = slice(group.getValue(), first, size);
          List<double[]> outputs = model.outputs(queries.inputs().apply(rows));
          for (int i = 0; i < rows.length; i++) {
            answers[rows[i]] = answer(queries, rows[i], outputs.get(i));
          }
          done += rows.length;
          if (queries.size() > size) {
            listener.update("Predicting", done, queries.size());
          }
        }
      }
      predictions.addAll(Arrays.asList(answers));
    }
    return List.copyOf(predictions);
  }

  private static int[] slice(List<Integer> rows, int first, int most) {
    return rows.subList(first, Math.min(rows.size(), first + most)).stream()
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** Returns the queries by the group of support rows that they are answered from. */
  private Map<String, List<Integer>> matched(RowFile queries) {
    if (support.groups().isEmpty()) {
      long groups = queries.groups().stream().distinct().count();
      if (groups > 1) {
        listener.warn(
            "%s has %s groups, but %s has no column of groups, so all its rows are adapted on as one task. Add that column to adapt to each group."
                .formatted(queries.file(), groups, support.file()));
      }
      return byGroup(queries, false);
    } else if (queries.groups().isEmpty()) {
      if (supportByGroup.size() > 1) {
        throw new InputException(
            "%s has %s groups, but %s does not say which one each row is of. Add the --task-by column."
                .formatted(support.file(), supportByGroup.size(), queries.file()));
      }
      return Map.of(support.groups().get(0), IntStream.range(0, queries.size()).boxed().toList());
    }
    Map<String, List<Integer>> groups = byGroup(queries, true);
    groups.forEach(
        (group, rows) -> {
          if (!supportByGroup.containsKey(group)) {
            throw new InputException(
                "%s is of the group \"%s\", of which %s has no row to adapt on. Add some, or leave out that group's queries."
                    .formatted(queries.name(rows.get(0)), group, support.file()));
          }
        });
    return groups;
  }

  private Adapted adaptedTo(String group) {
    if (adapted == null || !adaptedGroup.equals(group)) {
      release();
      List<Integer> members = Objects.requireNonNull(supportByGroup.get(group));
      int[] rows = slice(members, 0, members.size());
      adapted = adapter.adapt(support.inputs().apply(rows), targets(rows));
      adaptedGroup = group;
    }
    return adapted;
  }

  private PlainArray targets(int[] rows) {
    if (labels.isEmpty()) {
      return Objects.requireNonNull(support.targets()).rows(rows);
    }
    long[] indices =
        Arrays.stream(rows)
            .mapToLong(row -> Collections.binarySearch(labels, support.labels().get(row)))
            .toArray();
    return PlainArray.of(indices, indices.length);
  }

  private RowPrediction answer(RowFile queries, int row, double[] raw) {
    double[] outputs = Adapted.finite(raw, () -> queries.name(row));
    long number = queries.numbers().applyAsLong(row);
    if (!labels.isEmpty()) {
      String label = labels.get(Adapted.likeliest(outputs));
      return new RowPrediction(queries.file(), number, label, Adapted.probability(outputs));
    }
    DataSet.Units units = format.units();
    return new RowPrediction(
        queries.file(),
        number,
        queries.groups().isEmpty() ? null : queries.groups().get(row),
        Arrays.stream(outputs).mapToObj(value -> units.offset() + units.scale() * value).toList());
  }

  private void release() {
    if (adapted != null) {
      adapted.close();
      adapted = null;
    }
  }

  @Override
  public void close() {
    closed = true;
    release();
  }
}
