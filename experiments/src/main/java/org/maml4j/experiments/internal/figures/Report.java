package org.maml4j.experiments.internal.figures;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Evaluated;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.analysis.StoredRun;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.Split;

/** Gathers what can still be known of some runs, and writes it as one page. */
public final class Report {
  private final Config overrides;
  private final Listener listener;
  private final Curves curves = new Curves();
  private final MistakeFigures mistakes = new MistakeFigures();

  private Report(Config overrides, Listener listener) {
    // A report describes what is there. It does not fetch a data set that is gone.
    this.overrides = overrides.with("offline", true);
    this.listener = listener;
  }

  /** Writes the page. What cannot be drawn is explained on it, and in a warning. */
  public static void write(List<Path> dirs, Path out, Config overrides, Listener listener) {
    if (!out.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
      throw new InputException("--out is " + out + ", but must end in .html.");
    } else if (dirs.isEmpty()) {
      throw new InputException("A report needs a run. Name one or more.");
    }
    List<StoredRun> runs =
        StoredRun.readAll(dirs).stream().sorted(StoredRun.BY_VALIDATION).toList();
    Report report = new Report(overrides, listener);
    List<Page.Entry> entries = new ArrayList<>();
    Map<Labelled, List<StoredRun>> groups = Labelled.bySeeds(runs);
    groups.forEach((group, seeds) -> entries.addAll(report.gather(group, seeds)));
    entries.sort(Comparator.comparing(Page.Entry::run, StoredRun.BY_VALIDATION));
    byte[] page =
        new Page(entries, List.copyOf(groups.keySet()), report.curves, report.mistakes.toSvg())
            .toHtml()
            .getBytes(StandardCharsets.UTF_8);
    Disk.writeOutput(out, stream -> stream.write(page));
  }

  private List<Page.Entry> gather(Labelled group, List<StoredRun> seeds) {
    List<List<JsonNode>> histories = new ArrayList<>();
    List<Evaluated> evaluations = new ArrayList<>();
    List<Page.Entry> entries = new ArrayList<>();
    seeds.forEach(run -> entries.add(gather(run, group, histories::add, evaluations::add)));
    curves.addHistories(group.label(), group.colour(), histories);
    curves.addSteps(
        group.label(), group.colour(), evaluations.stream().map(Evaluated::byStep).toList());
    mistakes.add(group, evaluations.stream().map(each -> each.score().means().about()).toList());
    return entries;
  }

  private Page.Entry gather(
      StoredRun run,
      Labelled group,
      Consumer<List<JsonNode>> history,
      Consumer<Evaluated> evaluated) {
    Map<String, List<String>> missing = new LinkedHashMap<>();
    attempt("learning curves", missing, () -> new RunFolder(run.dir()).history())
        .ifPresent(history);
    attempt(
            "scores by inner step",
            missing,
            () ->
                Restored.evaluate(run.dir(), RunFolder.LAST, Split.VALIDATION, overrides, listener))
        .ifPresent(evaluated);
    String sample =
        !run.equals(group.run())
            ? null
            : attempt(
                    "sample task",
                    missing,
                    () -> SampleTask.draw(run.dir(), 0, overrides, listener))
                .orElse(null);
    List<String> notes = new ArrayList<>();
    attempt("learning curves", new HashMap<>(), new RunFolder(run.dir())::historyFault)
        .flatMap(fault -> fault)
        .ifPresent(notes::add);
    missing.forEach(
        (cause, parts) -> notes.add("No " + String.join(" and no ", parts) + ". " + cause));
    notes.forEach(note -> listener.warn("Run " + run.name() + ": " + note));
    if (run.status().path("message").isTextual()) {
      notes.add(0, run.status().path("message").asText());
    }
    return new Page.Entry(run, group.label(), group.colour(), sample, notes);
  }

  /** Returns a part of the page, or else files its name under the cause. */
  private static <T> Optional<T> attempt(
      String part, Map<String, List<String>> missing, Supplier<T> source) {
    try {
      return Optional.of(source.get());
    } catch (InputException | DivergedException | UncheckedIOException e) {
      String gone = e instanceof DataNotFoundException ? "The data set is no longer there. " : "";
      missing.computeIfAbsent(gone + e.getMessage(), cause -> new ArrayList<>()).add(part);
      return Optional.empty();
    }
  }
}
