package org.maml4j.experiments.internal.analysis;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;

/** The runs in a folder: how they differ, their state and their results. */
public final class RunTable {
  private RunTable() {}

  /** Ranks the runs by validation, and lists the folders that cannot be read after them. */
  public static Summary of(Path runsDir) {
    if (Files.exists(runsDir) && !Files.isDirectory(runsDir)) {
      throw new InputException(runsDir + " is not a folder. Check --runs-dir.");
    }
    List<StoredRun> runs = new ArrayList<>();
    List<Map<String, String>> damaged = new ArrayList<>();
    for (RunFolder folder : RunFolder.all(runsDir)) {
      try {
        runs.add(StoredRun.read(folder.dir()));
        folder.historyFault().ifPresent(fault -> damaged.add(fault(folder, fault)));
      } catch (InputException | UncheckedIOException e) {
        damaged.add(fault(folder, String.valueOf(e.getMessage())));
      }
    }
    runs.sort(StoredRun.BY_VALIDATION);
    List<String> columns = Columns.of(runs);
    List<String> lines =
        new ArrayList<>(
            runs.isEmpty()
                ? List.of("There are no runs in " + runsDir + ".")
                : lines(runs, columns));
    damaged.forEach(
        folder -> lines.add("Cannot read " + folder.get("dir") + ": " + folder.get("message")));
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("runs", runs.stream().map(run -> run.toMap(columns)).toList());
    json.put("damaged", damaged);
    return new Summary(lines, json);
  }

  private static Map<String, String> fault(RunFolder folder, String message) {
    return new TreeMap<>(Map.of("dir", folder.dir().toString(), "message", message));
  }

  private static List<String> lines(List<StoredRun> runs, List<String> columns) {
    TextTable table =
        new TextTable().row("run", columns, "state", "iteration", "validation", "test");
    for (StoredRun run : runs) {
      table.row(
          run.name(),
          Columns.cells(run.setting(), columns),
          run.state(),
          String.valueOf(run.iteration()),
          Columns.figure(run.score(Split.VALIDATION), run, runs),
          Columns.figure(run.score(Split.TEST), run, runs));
    }
    List<String> lines = new ArrayList<>(table.lines());
    lines.add("");
    lines.add("Last weights, ranked by validation, with 95 % intervals over tasks.");
    lines.addAll(Columns.warnings(runs));
    return lines;
  }
}
