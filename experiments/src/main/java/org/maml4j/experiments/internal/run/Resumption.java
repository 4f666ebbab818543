package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Metric;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Periods;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Checkpoints;
import org.maml4j.experiments.internal.store.History;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;

/**
 * Decides what a request means for a folder that may hold earlier work, and records how it ends.
 */
public final class Resumption {
  private final Run run;
  private final RunFolder folder;
  private final Periods periods;
  private final Journal journal;
  private final Training training;

  private Resumption(Run run, Journal journal, Map<String, Metric> metrics) {
    this.run = run;
    this.folder = run.folder();
    this.periods = run.trainer().spec().periods();
    this.journal = journal;
    this.training = new Training(run, journal, metrics);
  }

  /** Checks the request, and only then locks the folder and works in it. */
  @SuppressWarnings("try") // The lock is only held.
  public static Result train(Config config, Listener listener, Map<String, Metric> metrics) {
    Tally.checkNames(metrics.keySet());
    List<String> warnings = new ArrayList<>();
    try (OpenData data = OpenData.of(config, listener);
        Run run = Run.open(config, data, warnings::add)) {
      History history = new History(run.folder());
      Resumption resumption = new Resumption(run, new Journal(history, listener), metrics);
      try (RunLock lock = RunLock.acquire(run.folder().dir(), warnings::add);
          history) {
        if (run.fresh()) {
          run.folder()
              .moveAside()
              .ifPresent(
                  old ->
                      warnings.add("This run starts again. What it held is now in " + old + "."));
        }
        warnings.forEach(resumption.journal::warn);
        return resumption.proceed();
      }
    }
  }

  private Result proceed() {
    Optional<Checkpoints.Newest> newest = folder.checkpoints().newest(journal::warn);
    Checkpoint from = newest.map(this::resumable).orElse(null);
    if (from != null && from.iteration() > periods.iterations()) {
      Checkpoint kept = kept(from.iteration());
      journal.started(folder.dir(), run.config());
      return training.review(kept);
    }
    requireNotDiverged();
    folder.discardDrafts();
    newest.ifPresent(folder.checkpoints()::settle);
    folder.describe(described(from), run.given().toMap());
    journal.started(folder.dir(), run.config());
    try {
      Result result = training.run(from);
      folder.mark("finished", periods.iterations(), null, Results.scores(result));
      journal.history().log("Finished. " + result);
      return result;
    } catch (DivergedException e) {
      throw marked("diverged", training.attempted(), e);
    } catch (StoppedException | UncheckedIOException e) {
      throw marked("stopped", training.saved(), e);
    }
  }

  private RuntimeException marked(String state, long iteration, RuntimeException end) {
    try {
      folder.mark(state, iteration, end.getMessage(), Map.of());
      journal.history().log(String.valueOf(end.getMessage()));
    } catch (UncheckedIOException e) {
      end.addSuppressed(e);
    }
    return end;
  }

  private Checkpoint resumable(Checkpoints.Newest newest) {
    Checkpoint found = newest.checkpoint();
    String obstacle =
        !folder.dir().endsWith(found.origin().signature())
            ? "belongs to the run " + found.origin().signature()
            : "holds no optimizer state";
    if (found.progress() == null || !folder.dir().endsWith(found.origin().signature())) {
      throw new InputException(
          "%s %s, so this run cannot resume from it. Start again with --fresh, or from its weights with --init."
              .formatted(newest.file(), obstacle));
    }
    return found;
  }

  private Checkpoint kept(long trained) {
    NavigableMap<Long, Path> kept = folder.checkpoints().kept();
    Path file = kept.get((long) periods.iterations());
    if (file == null) {
      throw new InputException(
          "The run %s has trained for %s iterations, and did not keep iteration %s. Ask for %s or more%s, or start again with --fresh or a --tag."
              .formatted(
                  folder.dir(),
                  trained,
                  periods.iterations(),
                  trained,
                  kept.isEmpty() ? "" : " or for one of " + kept.keySet()));
    }
    return Checkpoint.read(file);
  }

  /** A run would diverge again, unless it now ends earlier, or is judged or rounded otherwise. */
  private void requireNotDiverged() {
    JsonNode status = folder.status();
    if (folder.exists()
        && status.path("state").asText().equals("diverged")
        && status.path("iteration").asLong() <= periods.iterations()
        && isUnchanged(Role.TESTING)
        && isUnchanged(Role.PLAN)) {
      throw new DivergedException(status.path("message").asText());
    }
  }

  private boolean isUnchanged(Role role) {
    return withRole(folder.options(), role).equals(withRole(run.config().toMap(), role));
  }

  /** Without a step to take, the plan and the versions remain those that made the weights. */
  private Checkpoint.Origin described(@Nullable Checkpoint from) {
    Checkpoint.Origin now = run.origin(run.inherited());
    if (from == null || from.iteration() < periods.iterations()) {
      return now;
    }
    Map<String, Object> options = new LinkedHashMap<>(now.options());
    options.putAll(withRole(from.origin().options(), Role.PLAN));
    return new Checkpoint.Origin(
        now.signature(),
        options,
        now.fingerprints(),
        from.origin().versions(),
        now.network(),
        now.classes());
  }

  private static Map<String, Object> withRole(Map<String, Object> options, Role role) {
    return Options.pick(options, option -> option.role() == role);
  }
}
