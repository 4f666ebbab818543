package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.tasksets.Split;

/** Runs that differ in nothing but the seed. */
public record SeedGroup(List<StoredRun> runs) {
  /** Best first; a group that lost seeds comes after all that lost a smaller share. */
  static final Comparator<SeedGroup> BY_VALIDATION =
      Comparator.comparingDouble((SeedGroup group) -> (double) group.diverged() / group.size())
          .thenComparing(SeedGroup::metric)
          .thenComparing(SeedGroup::blewUp)
          .thenComparingDouble(group -> group.metric().cost(group.score(Split.VALIDATION)));

  /** Groups runs, in the order in which they first appear. */
  public static List<SeedGroup> of(List<StoredRun> runs) {
    Map<Map<String, Object>, List<StoredRun>> groups = new LinkedHashMap<>();
    for (StoredRun run : runs) {
      StoredRun model =
          run.diverged()
              ? runs.stream().filter(other -> outlived(other, run)).findFirst().orElse(run)
              : run;
      groups
          .computeIfAbsent(settingWithout(model, StoredRun.SEED), key -> new ArrayList<>())
          .add(run);
    }
    return groups.values().stream().map(SeedGroup::new).toList();
  }

  /** When seeds are trained further, one that had diverged keeps its old {@code --iterations}. */
  private static boolean outlived(StoredRun other, StoredRun diverged) {
    String[] names = {StoredRun.SEED, "iterations"};
    return other.finished()
        && other.iteration() >= diverged.iteration()
        && settingWithout(other, names).equals(settingWithout(diverged, names));
  }

  private static Map<String, Object> settingWithout(StoredRun run, String... names) {
    Map<String, Object> setting = run.setting();
    Stream.of(names).forEach(setting::remove);
    return setting;
  }

  /** Returns a run that stands for the group's options. */
  public StoredRun first() {
    return runs.stream().filter(StoredRun::finished).findFirst().orElse(runs.get(0));
  }

  int size() {
    return runs.size();
  }

  Criterion metric() {
    return first().metric();
  }

  long diverged() {
    return runs.stream().filter(StoredRun::diverged).count();
  }

  /** A mean loss leaves out the tasks where it is not finite, which flatters it. */
  private boolean blewUp() {
    return metric() == Criterion.LOSS
        && runs.stream().anyMatch(run -> run.validation().path("non_finite").asLong() > 0);
  }

  double[] figures(Split split) {
    return runs.stream().mapToDouble(run -> run.score(split).mean()).toArray();
  }

  /** Returns the mean over seeds. That of the survivors alone would flatter, so it is not given. */
  Estimate score(Split split) {
    return runs.stream().allMatch(StoredRun::finished)
        ? Estimate.of(figures(split))
        : Estimate.NONE;
  }

  Map<String, @Nullable Object> toMap(List<String> columns) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("options", Columns.pick(first().setting(), columns));
    json.put("seeds", size());
    json.put("diverged", diverged());
    json.put("metric", metric().key());
    json.put(Means.TRANSDUCTIVE, first().isTransductive());
    json.put("validation", score(Split.VALIDATION).toMap());
    json.put("test", score(Split.TEST).toMap());
    json.put("test_inductive", inductiveTest().toMap());
    json.put("runs", runs.stream().map(run -> run.toMap(List.of(StoredRun.SEED))).toList());
    return json;
  }

  /** Returns a table of groups, numbered from 1, and the notes that it needs. */
  static List<String> lines(List<SeedGroup> groups, List<String> columns) {
    List<StoredRun> firsts = groups.stream().map(SeedGroup::first).toList();
    boolean both =
        groups.stream()
            .anyMatch(group -> group.first().isTransductive() && group.inductiveTest().exists());
    TextTable table =
        new TextTable()
            .row(
                "#", columns, cells(both, "seeds", "validation", "test", "inductive test", "runs"));
    for (int i = 0; i < groups.size(); i++) {
      SeedGroup group = groups.get(i);
      table.row(
          String.valueOf(i + 1),
          Columns.cells(group.first().setting(), columns),
          cells(
              both,
              group.size() + (group.diverged() == 0 ? "" : " (" + group.diverged() + " diverged)"),
              Columns.figure(group.score(Split.VALIDATION), group.first(), firsts),
              Columns.figure(group.score(Split.TEST), group.first(), firsts),
              group.metric().format(group.inductiveTest()),
              group.names()));
    }
    List<String> lines = new ArrayList<>(table.lines());
    lines.add("");
    lines.add(
        groups.stream().anyMatch(group -> group.size() > 1)
            ? "Last weights: means over seeds, with 95 % intervals over seeds."
            : "Last weights. With one seed each, there is no interval over seeds.");
    if (groups.stream().anyMatch(group -> group.diverged() > 0)) {
      lines.add(
          "A run marked ! diverged. Its group has no mean: the other seeds would flatter it.");
    }
    lines.addAll(Columns.warnings(firsts));
    return lines;
  }

  /** Leaves out the last cell but one, unless it is wanted. */
  private static String[] cells(boolean wanted, String... all) {
    return IntStream.range(0, all.length)
        .filter(i -> wanted || i != all.length - 2)
        .mapToObj(i -> all[i])
        .toArray(String[]::new);
  }

  private Estimate inductiveTest() {
    return runs.stream().allMatch(StoredRun::finished)
        ? Estimate.of(runs.stream().mapToDouble(run -> run.inductiveTest().mean()).toArray())
        : Estimate.NONE;
  }

  String names() {
    return runs.stream()
        .map(run -> run.name() + (run.diverged() ? "!" : ""))
        .collect(Collectors.joining(" "));
  }

  void requireDistinctSeeds() {
    Map<@Nullable Object, StoredRun> bySeed = new HashMap<>();
    for (StoredRun run : runs) {
      StoredRun twin = bySeed.put(run.options().get(StoredRun.SEED), run);
      if (twin != null) {
        throw new InputException(
            "%s and %s have the same options and seed, and would count as two seeds. Leave one out."
                .formatted(twin.dir(), run.dir()));
      }
    }
  }
}
