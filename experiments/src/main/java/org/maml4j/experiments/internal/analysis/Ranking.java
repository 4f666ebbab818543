package org.maml4j.experiments.internal.analysis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.tasksets.Split;

/** The results of a sweep: its groups of seeds, best first. */
public final class Ranking {
  private final List<SeedGroup> groups;
  private final List<String> columns;

  /** Reads the runs from their folders, whoever trained them. */
  Ranking(List<Path> dirs, Collection<String> axes) {
    groups =
        SeedGroup.of(StoredRun.readAll(dirs)).stream().sorted(SeedGroup.BY_VALIDATION).toList();
    // A run knows its environment as its data set.
    columns =
        axes.stream()
            .filter(name -> !name.equals(StoredRun.SEED))
            .map(name -> name.equals("env") ? "dataset" : name)
            .toList();
  }

  /** Returns the table. */
  public Summary summary() {
    List<String> lines = SeedGroup.lines(groups, columns);
    lines.add(
        groups.stream().anyMatch(group -> group.score(Split.VALIDATION).exists())
            ? "Ranked by validation."
            : "Not ranked: no group has a validation result.");
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("groups", groups.stream().map(group -> group.toMap(columns)).toList());
    return new Summary(lines, json);
  }

  /** Writes the table with a column for each number. */
  public void writeCsv(Path file) {
    List<@Nullable Object> header = new ArrayList<>(columns);
    header.addAll(List.of("seeds", "diverged", "metric"));
    header.addAll(List.of("validation_mean", "validation_ci95", "test_mean", "test_ci95", "runs"));
    boolean marks = Columns.areMixed(groups.stream().map(SeedGroup::first).toList());
    if (marks) {
      header.add(Means.TRANSDUCTIVE);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows.add(header);
    for (SeedGroup group : groups) {
      List<@Nullable Object> row =
          new ArrayList<>(Columns.pick(group.first().options(), columns).values());
      row.addAll(List.of(group.size(), group.diverged(), group.metric().key()));
      row.addAll(group.score(Split.VALIDATION).toMap().values());
      row.addAll(group.score(Split.TEST).toMap().values());
      row.add(group.names());
      if (marks) {
        row.add(group.first().isTransductive());
      }
      rows.add(row);
    }
    Csv.write(file, rows);
  }
}
