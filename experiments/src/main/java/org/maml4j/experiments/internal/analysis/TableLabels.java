package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names the rows and columns of a table, in as few words as tell its runs apart. */
final class TableLabels {
  private static final String ALGORITHM = "algorithm";
  private static final String TAG = "tag";

  /** What a column's name always says, or else says if it differs, in words of its own. */
  private static final List<String> WORDED = List.of("dataset", "ways", "test-shots");

  private final List<StoredRun> runs;
  private final boolean namesModels;
  private final boolean namesData;

  /** Takes one run for each group of seeds. */
  TableLabels(List<StoredRun> runs) {
    this.runs = runs;
    namesData = runs.stream().map(run -> run.options().get("dataset")).distinct().count() > 1;
    namesModels = runs.stream().map(run -> run.options().get("model")).distinct().count() > 1;
  }

  /** Returns the settings, by data set, ways and shots. */
  List<String> columns() {
    return runs.stream()
        .sorted(
            Comparator.comparing((StoredRun run) -> Columns.text(run.options().get("dataset")))
                .thenComparingInt(run -> number(run, "ways"))
                .thenComparingInt(run -> number(run, "test-shots"))
                .thenComparing(this::column))
        .map(this::column)
        .distinct()
        .toList();
  }

  private static int number(StoredRun run, String name) {
    return run.options().get(name) instanceof Number number ? number.intValue() : Integer.MAX_VALUE;
  }

  String column(StoredRun run) {
    Map<String, Object> tasks = run.tasks();
    List<String> words = new ArrayList<>();
    if (namesData || !tasks.containsKey("ways")) {
      words.add(Columns.text(tasks.get("dataset")));
    }
    Optional.ofNullable(tasks.get("ways")).ifPresent(ways -> words.add(ways + "-way"));
    Optional.ofNullable(tasks.get("test-shots")).ifPresent(shots -> words.add(shots + "-shot"));
    List<String> more =
        Columns.differing(
            runs.stream()
                .map(StoredRun::tasks)
                .filter(other -> Columns.pick(other, WORDED).equals(Columns.pick(tasks, WORDED)))
                .toList());
    words.add(Columns.label(tasks, more));
    return String.join(" ", words).strip();
  }

  /** A method that was tuned for each setting keeps one row. */
  String row(StoredRun run) {
    Set<String> more = new LinkedHashSet<>();
    runs.stream()
        .filter(other -> method(other).equals(method(run)))
        .collect(Collectors.groupingBy(StoredRun::tasks, LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(rivals -> more.addAll(Columns.of(rivals)));
    more.remove(StoredRun.SEED);
    return (method(run) + " " + Columns.label(run.setting(), more)).strip();
  }

  private String method(StoredRun run) {
    Map<String, Object> options = run.options();
    return Columns.text(options.get(ALGORITHM))
        + (namesModels ? ", " + Columns.text(options.get("model")) : "")
        + (options.containsKey(TAG) ? " (" + Columns.text(options.get(TAG)) + ")" : "");
  }

  /** Says what all runs share, and what differs although no label shows it. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    Map<String, Object> first = runs.get(0).setting();
    List<String> differing = Columns.differing(runs.stream().map(StoredRun::setting).toList());
    List<String> shared =
        Stream.of("dataset", "model", "iterations", "test-queries", "test-tasks")
            .filter(name -> first.containsKey(name) && !differing.contains(name))
            .toList();
    if (!shared.isEmpty()) {
      notes.add("All runs have " + Columns.label(first, shared) + ".");
    }
    List<String> unequal =
        Stream.of("iterations", "width", "init-hash", "test-tasks")
            .filter(differing::contains)
            .toList();
    if (!unequal.isEmpty()) {
      notes.add("The runs differ in " + String.join(", ", unequal) + ".");
    }
    return notes;
  }
}
