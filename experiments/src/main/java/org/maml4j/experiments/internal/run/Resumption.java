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
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Periods;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Checkpoints;
import org.maml4j.experiments.internal.store.History;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;
import org.maml4j.experiments.internal.store.Undo;
import org.maml4j.formats.internal.files.Json;

/**
 * Decides what a request means for a folder that may hold earlier work, and records how it ends.
 */
public final class Resumption {
  private final Run run;
  private final RunFolder folder;
  private final Periods periods;
  private final Journal journal;
  private final Training training;
  private boolean undone;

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
    RunMethod.prepare(RunSpec.of(config));
    try (OpenData data = OpenData.of(config, listener);
        Run run = Run.open(config, data, warnings::add)) {
      History history = new History(run.folder());
      Resumption resumption = new Resumption(run, new Journal(history, listener), metrics);
      if (run.fresh() || !run.folder().exists()) {
        resumption.training.rehearse();
      }
      Runnable removeEmptyFolders = Undo.ofFolders(run.folder());
      try (RunLock lock = RunLock.acquire(run.folder().dir(), warnings::add);
          history) {
        return resumption.proceed(warnings);
      } catch (InputException e) {
        if (resumption.undone) {
          removeEmptyFolders.run();
        }
        throw e;
      }
    }
  }

  private Result proceed(List<String> warnings) {
    Optional<Checkpoints.Newest> newest =
        run.fresh() ? Optional.empty() : folder.checkpoints().newest(journal::warn);
    if (newest.isEmpty()) {
      return begin(warnings);
    }
    warnings.forEach(journal::warn);
    Checkpoint from = resumable(newest.get().file(), newest.get().checkpoint());
    if (from.iteration() > periods.iterations()) {
      Checkpoint kept = kept(from.iteration());
      journal.started(folder.dir(), run.config());
      return training.review(kept);
    }
    JsonNode status = status();
    requireNotDiverged(status);
    journal.history().check(journal::warn);
    folder.checkpoints().settle(newest.get());
    boolean finished =
        status.path("state").asText().equals("finished")
            && status.path("iteration").asLong() == from.iteration();
    return finished ? reopen(from) : train(from);
  }

  /** Starts from nothing. A refusal that comes with the first step leaves nothing either. */
  private Result begin(List<String> warnings) {
    Optional<Path> aside =
        run.fresh() || folder.holdsWork() ? folder.moveAside() : Optional.empty();
    warnings.forEach(journal::warn);
    String why = run.fresh() ? "" : ", as it has no checkpoint to resume from";
    aside.ifPresent(
        old ->
            journal.warn(
                "This run starts again%s. What it held is now in %s.".formatted(why, old)));
    try {
      return train(null);
    } catch (InputException e) {
      if (training.attempted() <= 1) {
        journal.history().close();
        Undo.start(folder, aside);
        undone = true;
      }
      throw e;
    }
  }

  /**
   * Tests a finished run again, or continues it. If that fails before it has saved anything, the
   * run is finished as before, unless further training was stopped or has itself diverged.
   */
  private Result reopen(Checkpoint from) {
    Runnable undo = Undo.ofFinished(folder, journal.history());
    boolean retest = from.iteration() == periods.iterations();
    try {
      return retest ? finish(from, true) : train(from);
    } catch (RuntimeException e) {
      boolean ended = e instanceof StoppedException || e instanceof DivergedException;
      if (training.saved() <= from.iteration() && (retest || !ended)) {
        try {
          undo.run();
        } catch (UncheckedIOException | InputException failed) {
          e.addSuppressed(failed);
        }
      }
      throw e;
    }
  }

  private Result train(@Nullable Checkpoint from) {
    try {
      return finish(from, false);
    } catch (DivergedException e) {
      throw marked("diverged", training.attempted(), e);
    } catch (StoppedException | UncheckedIOException e) {
      throw marked("stopped", training.saved(), e);
    }
  }

  /** Until a retest has its scores, the config keeps the options that the stored ones are of. */
  private Result finish(@Nullable Checkpoint from, boolean retest) {
    folder.discardDrafts();
    if (!retest) {
      folder.describe(described(from), run.given().toMap());
    }
    journal.started(folder.dir(), run.config());
    journal.explained(run.trainer().explained());
    Result result = training.run(from);
    if (retest) {
      folder.describe(described(from), run.given().toMap());
    }
    folder.mark("finished", periods.iterations(), null, Results.scores(result));
    journal.history().log("Finished. " + result);
    return result;
  }

  private JsonNode status() {
    try {
      return folder.status();
    } catch (InputException e) {
      journal.warn(e.getMessage() + " That happens now.");
      return Json.object();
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

  private Checkpoint resumable(Path file, Checkpoint found) {
    String obstacle =
        !run.signature().equals(found.origin().signature())
            ? "belongs to the run " + found.origin().signature()
            : "holds no optimizer state";
    if (found.progress() == null || !run.signature().equals(found.origin().signature())) {
      throw new InputException(
          "%s %s, so this run cannot resume from it. Start again with --fresh, or from its weights with --init."
              .formatted(file, obstacle));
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
    Checkpoint found = resumable(file, Checkpoint.read(file));
    if (found.iteration() != periods.iterations()) {
      throw new InputException(
          "%s holds iteration %s. Rename it to that.".formatted(file, found.iteration()));
    }
    return found;
  }

  /** A run would diverge again, unless it now ends earlier, or is judged or rounded otherwise. */
  private void requireNotDiverged(JsonNode status) {
    if (folder.exists()
        && status.path("state").asText().equals("diverged")
        && status.path("iteration").asLong() <= periods.iterations()
        && isUnchanged(Role.TESTING)
        && ComputeOptions.planOf(folder.options())
            .equals(withRole(run.config().toMap(), Role.PLAN))) {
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
    options.putAll(ComputeOptions.planOf(from.origin().options()));
    return new Checkpoint.Origin(
        now.signature(),
        options,
        now.fingerprints(),
        from.origin().versions(),
        now.network(),
        now.classes(),
        now.encoding());
  }

  private static Map<String, Object> withRole(Map<String, Object> options, Role role) {
    return Options.pick(options, option -> option.role() == role);
  }
}
