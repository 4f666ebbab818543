package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Metric;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Snapshot;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.resolve.Periods;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Checkpoints;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.outer.OuterLoop;
import org.maml4j.tasksets.Split;

/**
 * The loop of one run: meta-steps, logging, validation, checkpoints and the test.
 *
 * <p>A checkpoint knows nothing of where the run was to end. The log line and the validation that
 * are due only because it ends come after it, and are taken back if the run goes on. So a run that
 * is stopped, killed or extended has the weights, history and best of one that never was.
 */
final class Training {
  private static final String TRAIN = "train";
  private static final String VALIDATION = "validation";

  private final Run run;
  private final Trainer trainer;
  private final Checkpoints checkpoints;
  private final Journal journal;
  private final Periods periods;
  private final @Nullable Evaluation validation;
  private final @Nullable Evaluation test;
  private final Tally unlogged;
  private final Stopwatch steps = new Stopwatch();

  private Checkpoint.Origin origin;
  private long done;
  private long saved;
  private ObjectNode line = Json.object();
  private boolean validationDue;
  private @Nullable Means latest;
  private Checkpoint.@Nullable Best best;

  Training(Run run, Journal journal, Map<String, Metric> metrics) {
    this.run = run;
    this.journal = journal;
    trainer = run.trainer();
    checkpoints = run.folder().checkpoints();
    periods = trainer.spec().periods();
    validation =
        periods.validates()
            ? new Evaluation(trainer, run.data(), Split.VALIDATION, periods.validTasks(), metrics)
            : null;
    test =
        periods.testTasks() > 0
            ? new Evaluation(trainer, run.data(), Split.TEST, periods.testTasks(), metrics)
            : null;
    unlogged = new Tally(metrics);
    origin = run.origin(run.inherited());
  }

  /** Returns the latest iteration that was begun. */
  long attempted() {
    return done;
  }

  /** Returns the iteration of the last checkpoint. */
  long saved() {
    return saved;
  }

  /** Tries a task of the first evaluation to come, and changes nothing. */
  void rehearse() {
    Evaluation first = validation == null ? test : validation;
    if (first != null && periods.iterations() > 0) {
      first.rehearse();
    }
  }

  /** Trains from a checkpoint, or from the start, and tests. */
  Result run(@Nullable Checkpoint from) {
    if (from != null) {
      restore(from);
      journal.replay(journal.history().upTo(done, line));
      journal.resumed(done);
    }
    if (from == null || done < periods.iterations() || validationDue) {
      train(from == null);
    }
    double time = steps.laps() > 0 || from == null ? now() : endTime(from);
    conclude();
    if (periods.logEvery() > 0 && unlogged.tasks() > 0) {
      log();
    }
    journal.history().rewind(done, stamped(time));
    alignBest();
    return result();
  }

  /** Without validation nothing can take the place of an earlier best, so that stays. */
  private void alignBest() {
    if (validation != null || !checkpoints.hasBest()) {
      checkpoints.alignBest(checkpoint(), journal::warn);
    }
  }

  /** Tests a kept checkpoint as if the run had ended there, and leaves the run as it is. */
  Result review(Checkpoint kept) {
    restore(kept);
    conclude();
    return result();
  }

  private void restore(Checkpoint from) {
    Checkpoint.Progress progress = Objects.requireNonNull(from.progress());
    done = from.iteration();
    saved = done;
    origin = run.origin(from.origin().classes().and(run.inherited()));
    unlogged.load(progress.unlogged());
    line = progress.line().deepCopy();
    validationDue = progress.validationDue();
    best = from.best();
    if (validation != null && best != null && !best.criteria().equals(validation.criteria())) {
      journal.warn(
          "The validation options have changed, so the best weights (iteration %s) are validated again. Earlier scores in the history are not comparable with later ones."
              .formatted(best.iteration()));
      Means score = judge(validation, best.iteration(), best.weights());
      best =
          new Checkpoint.Best(
              best.iteration(), score.json(), validation.criteria(), best.weights());
    } else if (validation != null && line.has(VALIDATION)) {
      latest = new Means(line.path(VALIDATION));
    }
    trainer.loop().loadWeights(from.weights());
    trainer.loop().loadOptimizerState(progress.optimizer());
    if (periods.keepsAt(done) && done <= periods.iterations() && !validationDue) {
      checkpoints.keep(from);
    }
  }

  private void train(boolean first) {
    run.folder().mark("training", done, null, Map.of());
    journal.history().rewind(done, validationDue ? Json.object() : line);
    alignBest();
    if (first) {
      save();
    }
    if (periods.iterations() > 0) {
      origin = run.origin(origin.classes().and(TrainedClasses.of(run.data())));
    }
    journal.update("Training", done, periods.iterations());
    if (validationDue) {
      record(true);
    }
    while (done < periods.iterations()) {
      if (Journal.isStopped(journal)) {
        if (saved < done) {
          save();
        }
        throw stopped();
      }
      step();
      if (periods.logsAt(done)) {
        log();
      }
      record(periods.savesAt(done));
    }
  }

  private StoppedException stopped() {
    return new StoppedException(
        "Stopped and saved at iteration %s. The same command%s resumes."
            .formatted(done, run.fresh() ? " without --fresh" : ""));
  }

  private void step() {
    long start = System.nanoTime();
    long before = done++;
    OuterLoop.Step step = trainer.step(before);
    long nanos = System.nanoTime() - start;
    steps.add(nanos);
    step.outcomes().forEach(unlogged::add);
    unlogged.set("lr", trainer.spec().outer().schedule().rate(before));
    unlogged.add("grad_norm", step.gradientNorm());
    unlogged.add("data_ms", step.samplingNanos() / 1e6);
    unlogged.add("step_ms", nanos / 1e6);
    line = Json.object();
    latest = null;
    journal.update("Training", done, periods.iterations());
  }

  /** Validates if that is due. A stop meanwhile saves at once, and leaves it for the resume. */
  private void record(boolean saving) {
    boolean improved;
    try {
      improved =
          validation != null
              && periods.validatesAt(done)
              && rank(validation, validation.score(done, journal));
    } catch (StoppedException e) {
      validationDue = true;
      appendLine();
      if (saved < done) {
        save();
      }
      throw stopped();
    }
    validationDue = false;
    appendLine();
    if (saving) {
      Checkpoint checkpoint = save();
      if (improved) {
        checkpoints.saveBest(checkpoint);
      }
    } else if (improved) {
      checkpoints.saveBest(checkpoint());
    }
  }

  private void appendLine() {
    if (!line.isEmpty()) {
      line = stamped(now());
      journal.history().append(line);
    }
  }

  private void log() {
    Means score = unlogged.score();
    unlogged.clear();
    line.set(TRAIN, score.json());
    journal.logged(done, score.score(), score.figure("step_ms"));
  }

  /** Notes a validation of the current weights, and tells whether they are now the best. */
  private boolean rank(Evaluation by, Means score) {
    Means earlier = best == null ? null : new Means(best.validation());
    boolean improved = earlier == null || score.beats(earlier);
    if (improved) {
      best = new Checkpoint.Best(done, score.json(), by.criteria(), trainer.loop().weights());
    }
    latest = score;
    line.set(VALIDATION, score.json());
    journal.ranked(done, score, improved ? null : earlier);
    return improved;
  }

  /** Validates the final weights, unless that was due anyway. */
  private void conclude() {
    if (validation != null && latest == null) {
      rank(validation, judge(validation, done, trainer.loop().weights()));
    }
  }

  private ObjectNode stamped(double time) {
    if (line.isEmpty()) {
      return line;
    }
    return Json.object().put("iteration", done).put("time", time).setAll(line);
  }

  /** Asking for a finished run again leaves the time of its last line as it is. */
  private double endTime(Checkpoint from) {
    return run.folder().history().stream()
        .filter(stored -> stored.path("iteration").asLong() == done)
        .map(stored -> stored.path("time").asDouble())
        .findFirst()
        .orElse(Objects.requireNonNull(from.progress()).time());
  }

  private static double now() {
    return System.currentTimeMillis() / 1e3;
  }

  private Checkpoint save() {
    Checkpoint checkpoint = checkpoint();
    journal.history().sync();
    checkpoints.advance(checkpoint);
    saved = done;
    if (periods.keepsAt(done) && !validationDue) {
      checkpoints.keep(checkpoint);
    }
    run.folder().mark("training", done, null, Map.of());
    return checkpoint;
  }

  private Checkpoint checkpoint() {
    OuterLoop loop = trainer.loop();
    return new Checkpoint(
        origin,
        done,
        loop.weights(),
        best,
        new Checkpoint.Progress(
            loop.optimizerState(), now(), unlogged.toJson(), line, validationDue));
  }

  private Result result() {
    Snapshot last = snapshot(done, trainer.loop().weights(), latest);
    Snapshot top = null;
    if (validation != null && best != null) {
      top =
          best.iteration() == done
              ? last
              : snapshot(best.iteration(), best.weights(), new Means(best.validation()));
    }
    return new Result(run.signature(), run.folder().dir(), run.config(), last, top, steps);
  }

  private Snapshot snapshot(
      long iteration, Map<String, PlainArray> weights, @Nullable Means valid) {
    Means tested = test == null ? null : judge(test, iteration, weights);
    if (valid == null || validation == null) {
      return new Snapshot(iteration, null, tested);
    }
    boolean transductive =
        tested == null
            ? validation.isTransductive()
            : tested.about().path(Means.TRANSDUCTIVE).asBoolean();
    JsonNode about = Json.object().put(Means.TRANSDUCTIVE, transductive);
    return new Snapshot(iteration, new Means(valid.json(), about), tested);
  }

  private Means judge(Evaluation on, long iteration, Map<String, PlainArray> weights) {
    JsonNode scores =
        on.scores(iteration, weights, on.equals(test), run.folder().evaluations(), journal);
    return new Means(scores.path("score"), scores);
  }
}
