package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.tasksets.Split;

/**
 * Test results as a paper shows them. Inductive and transductive figures never share a column.
 *
 * @param methods the rows of runs
 * @param baselines the rows of what needs no learning
 */
public record ResultTable(
    List<Heading> columns, List<Row> methods, List<Row> baselines, List<String> notes) {
  /** A setting, and which of its figures. */
  record Heading(String setting, boolean transductive, Criterion metric) {
    String kind() {
      return transductive ? "transductive" : metric == Criterion.RETURN ? "return" : "inductive";
    }
  }

  /** A method's cells, by column. */
  record Row(String label, Map<Heading, Cell> cells) {}

  /**
   * A figure, which is absent if a seed diverged.
   *
   * @param seeds with one, the interval is over tasks; a baseline has none
   * @param bold whether it is the column's best, or not told apart from that
   */
  record Cell(Estimate figure, int seeds, boolean bold) {}

  /** The figures of one group's seeds in one column. */
  private record Entry(String row, Heading column, List<Estimate> seeds, boolean diverged) {
    double[] means() {
      return seeds.stream().mapToDouble(Estimate::mean).toArray();
    }

    Estimate figure() {
      return diverged ? Estimate.NONE : seeds.size() == 1 ? seeds.get(0) : Estimate.of(means());
    }

    boolean isToldFrom(Entry best) {
      double interval =
          seeds.size() > 1 && best.seeds.size() > 1
              ? Estimate.welch(means(), best.means()).ci95()
              : Math.hypot(figure().ci95(), best.figure().ci95());
      return Math.abs(figure().mean() - best.figure().mean()) > interval;
    }
  }

  /** Reads finished runs. */
  public static ResultTable of(List<Path> dirs) {
    return ofRuns(StoredRun.readAll(dirs));
  }

  static ResultTable ofRuns(List<StoredRun> runs) {
    if (runs.isEmpty()) {
      throw new InputException("A table needs a run. Name one or more.");
    }
    runs.forEach(run -> run.requireResult(Split.TEST, "leave it out"));
    List<SeedGroup> groups = SeedGroup.of(runs);
    groups.forEach(SeedGroup::requireDistinctSeeds);
    TableLabels labels = new TableLabels(groups.stream().map(SeedGroup::first).toList());
    List<Entry> entries = new ArrayList<>();
    Map<String, Row> baselines = new LinkedHashMap<>();
    Set<String> notes = new LinkedHashSet<>();
    for (SeedGroup group : groups) {
      StoredRun run = group.first();
      Heading alone = new Heading(labels.column(run), false, run.metric());
      Heading own = new Heading(alone.setting(), run.isTransductive(), run.metric());
      String row = labels.row(run);
      entries.add(entry(row, own, group, "test"));
      Entry inductive = entry(row, alone, group, "test_inductive");
      if (own.transductive() && inductive.figure().exists()) {
        entries.add(inductive);
      } else if (own.transductive() && !inductive.diverged()) {
        notes.add("Where an inductive figure is missing, repeat that run's command to get it.");
      }
      addBaseline(baselines, "chance", "chance", alone, run);
      addBaseline(baselines, "nearest class mean, raw inputs", "nearest_mean", alone, run);
    }
    List<String> settings = labels.columns();
    List<Heading> columns =
        entries.stream()
            .map(Entry::column)
            .distinct()
            .sorted(
                Comparator.comparing((Heading h) -> settings.indexOf(h.setting()))
                    .thenComparing(Heading::transductive))
            .toList();
    notes.addAll(labels.notes());
    return new ResultTable(
        columns, rows(entries), List.copyOf(baselines.values()), List.copyOf(notes));
  }

  private static Entry entry(String row, Heading column, SeedGroup group, String key) {
    List<Estimate> seeds =
        group.runs().stream().map(run -> run.metric().in(run.status().path(key))).toList();
    return new Entry(row, column, seeds, group.diverged() > 0);
  }

  private static void addBaseline(
      Map<String, Row> rows, String label, String key, Heading column, StoredRun run) {
    JsonNode test = run.status().path("test");
    Estimate figure =
        new Estimate(Means.number(test.path(key)), Means.number(test.path(key + "_ci95")));
    if (figure.exists()) {
      rows.computeIfAbsent(label, unused -> new Row(label, new HashMap<>()))
          .cells()
          .putIfAbsent(column, new Cell(figure, 0, false));
    }
  }

  private static List<Row> rows(List<Entry> entries) {
    // Folders are named by hashes, so the order in which a shell lists them means nothing.
    Map<String, Row> rows = new TreeMap<>();
    for (Entry entry : entries) {
      boolean bold =
          entry.figure().exists()
              && entries.stream()
                  .filter(other -> other.column().equals(entry.column()) && other.figure().exists())
                  .min(
                      Comparator.comparingDouble(
                          other -> entry.column().metric().cost(other.figure())))
                  .filter(best -> !entry.isToldFrom(best))
                  .isPresent();
      rows.computeIfAbsent(entry.row(), label -> new Row(label, new HashMap<>()))
          .cells()
          .put(entry.column(), new Cell(entry.figure(), entry.seeds().size(), bold));
    }
    return List.copyOf(rows.values());
  }
}
