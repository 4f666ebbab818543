package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Evaluated;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;

/** Differences between the first group of runs and each of the others. */
public final class Comparison {
  private final Split split;
  private final String splitName;
  private final Config overrides;
  private final Listener listener;

  /** Compares on a split. The overrides say where the data is, for single runs' tasks. */
  public Comparison(Split split, Config overrides, Listener listener) {
    if (split == Split.TRAIN) {
      throw new InputException("Runs are compared on unseen classes. Use validation or test.");
    }
    this.split = split;
    this.splitName = split.name().toLowerCase(Locale.ROOT);
    this.overrides = overrides;
    this.listener = listener;
  }

  /** Groups the runs by all but the seed. Two runs are always set against each other. */
  public Summary of(List<Path> dirs) {
    List<StoredRun> runs = StoredRun.readAll(dirs);
    check(runs);
    List<String> columns = new ArrayList<>(Columns.of(runs));
    List<SeedGroup> groups;
    if (runs.size() == 2) {
      groups = runs.stream().map(run -> new SeedGroup(List.of(run))).toList();
    } else {
      groups = SeedGroup.of(runs);
      groups.forEach(SeedGroup::requireDistinctSeeds);
      columns.remove(StoredRun.SEED);
    }
    List<String> lines = SeedGroup.lines(groups, columns);
    List<Map<String, @Nullable Object>> differences = new ArrayList<>();
    for (int i = 1; i < groups.size(); i++) {
      Difference difference = between(groups.get(0), groups.get(i));
      Estimate estimate = difference.estimate();
      String figure = estimate.exists() ? runs.get(0).metric().formatDifference(estimate) : "-";
      lines.add("");
      lines.add("#%s minus #1, on %s tasks: %s".formatted(i + 1, splitName, figure));
      lines.add("  " + difference.note());
      Map<String, @Nullable Object> json = new LinkedHashMap<>(Map.of("group", i));
      json.putAll(estimate.toMap());
      json.put("method", difference.method());
      json.put("note", difference.note());
      differences.add(json);
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("split", splitName);
    json.put("metric", runs.get(0).metric().key());
    json.put("groups", groups.stream().map(group -> group.toMap(columns)).toList());
    json.put("differences", differences);
    return new Summary(lines, json);
  }

  private void check(List<StoredRun> runs) {
    if (runs.size() < 2) {
      throw new InputException("A comparison needs two different runs or more. Name another.");
    }
    for (StoredRun run : runs) {
      if (run.metric() != runs.get(0).metric()) {
        throw new InputException(
            "Of the runs %s and %s, one classifies and one regresses, or only one has rewards. Compare runs of one kind."
                .formatted(runs.get(0).name(), run.name()));
      }
      run.requireResult(split, "choose another --split");
    }
  }

  private Difference between(SeedGroup from, SeedGroup to) {
    if (from.size() > 1 || to.size() > 1 || from.diverged() + to.diverged() > 0) {
      return Difference.overSeeds(from, to, split);
    }
    double[] before = byTask(from.first());
    double[] after = byTask(to.first());
    return from.first().tasks().equals(to.first().tasks())
        ? Difference.paired(before, after)
        : Difference.unpaired(before, after);
  }

  private double[] byTask(StoredRun run) {
    Evaluated result = Restored.evaluate(run.dir(), RunFolder.LAST, split, overrides, listener);
    JsonNode now = Json.tree(Results.score(result.score(), result.config(), split));
    if (!Results.agree(now, split == Split.TEST ? run.status().path("test") : run.validation())) {
      throw new InputException(
          "The run %s now scores %s on its %s tasks, which differs from the %s in its status.json. Its data, plugin or files have changed since it finished. Give --data-dir with the data as it was, or repeat its train command."
              .formatted(
                  run.name(), result.score(), splitName, run.metric().format(run.score(split))));
    }
    return switch (run.metric()) {
      case ACCURACY -> result.accuracies();
      case LOSS -> result.losses();
      case RETURN -> Arrays.stream(result.losses()).map(loss -> -loss).toArray();
    };
  }
}
