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

  /** What a column's name says in words of its own. */
  private static final List<String> WORDED = List.of("dataset", "ways", "test-shots");

  /** What it says wherever that is on. */
  private static final List<String> UNUSUAL =
      List.of("sampler", "within-parent", "upright", "dirichlet-queries");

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
    Set<String> more = new LinkedHashSet<>(differing(tasks, WORDED));
    // Another file under the same name must not pass for an effect of the ways or shots.
    differing(tasks, List.of("dataset")).stream()
        .filter(name -> !WORDED.contains(name) && !name.equals("test-queries"))
        .forEach(more::add);
    UNUSUAL.stream()
        .filter(name -> !List.of("plain", false).contains(tasks.getOrDefault(name, false)))
        .forEach(more::add);
    more.retainAll(tasks.keySet());
    words.add(Columns.label(tasks, more));
    if (Boolean.TRUE.equals(run.options().get("allow-trained-classes"))) {
      words.add("(trained classes allowed)");
    }
    words.remove("");
    return String.join(" ", words);
  }

  /** Names what differs among the runs whose tasks are like these in some respects. */
  private List<String> differing(Map<String, Object> tasks, List<String> alike) {
    return Columns.differing(
        runs.stream()
            .map(StoredRun::tasks)
            .filter(other -> Columns.pick(other, alike).equals(Columns.pick(tasks, alike)))
            .toList());
  }

  /** A method that was tuned for each setting keeps one row. */
  String row(StoredRun run) {
    Set<String> more = new LinkedHashSet<>();
    runs.stream()
        .filter(other -> method(other).equals(method(run)))
        .collect(Collectors.groupingBy(this::column, LinkedHashMap::new, Collectors.toList()))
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
        Stream.of("iterations", "width", "widening", "init-hash", "test-tasks")
            .filter(differing::contains)
            .toList();
    if (!unequal.isEmpty()) {
      notes.add("The runs differ in " + String.join(", ", unequal) + ".");
    }
    return notes;
  }
}
