package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.setup.Course;
import org.maml4j.experiments.internal.setup.RunOptions;
import org.maml4j.experiments.internal.setup.Trainer;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.Signature;
import org.maml4j.internal.outer.OuterLoop;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** One run from start to end: meta-steps, logging, validation, checkpoints and the test. */
final class Training {
  private static final String ACTIVITY = "Training";

  private final Trainer trainer;
  private final Listener listener;
  private final Course course;
  private final Config config;
  private final String signature;
  private final Map<String, String> contents = new TreeMap<>();
  private final RunFolder folder;
  private final @Nullable Evaluation validation;
  private final @Nullable Evaluation test;
  private final Stopwatch steps = new Stopwatch();

  private Score.Tally sinceLog = new Score.Tally();
  private Stopwatch stepsSinceLog = new Stopwatch();
  private @Nullable Score latest;
  private @Nullable Best best;

  private record Best(Checkpoint checkpoint, Score validation) {}

  /** Makes the last checks of the request, and writes nothing yet. */
  Training(Trainer trainer, Tasksets tasksets, Listener listener) {
    Settings settings = trainer.settings();
    this.trainer = trainer;
    this.listener = listener;
    course = Course.of(settings);
    config = Config.of(settings.toMap());
    validation =
        course.validates() ? new Evaluation(tasksets, Split.VALIDATION, course.validTasks()) : null;
    test = course.testTasks() > 0 ? new Evaluation(tasksets, Split.TEST, course.testTasks()) : null;
    contents.put("data", tasksets.fingerprint());
    trainer.initHash().ifPresent(hash -> contents.put("init", hash));
    signature = Signature.of(settings, contents);
    folder = new RunFolder(Path.of(settings.get(RunOptions.RUNS_DIR), signature));
  }

  /** Trains and tests. The config as it was given is stored beside the resolved one. */
  Result run(Config given) {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("run", signature);
    description.put("options", config.toMap());
    description.put("given", given.toMap());
    description.put("fingerprints", contents);
    folder.create(description, listener::warn);
    listener.started(folder.dir(), config);

    pause(0);
    for (int done = 1; done <= course.iterations(); done++) {
      step(done);
      pause(done);
    }
    Snapshot last = snapshot(course.iterations(), latest);
    return new Result(folder.dir(), config, last, testBest(last), steps);
  }

  private void step(int done) {
    long start = System.nanoTime();
    OuterLoop.Step step = trainer.step(done - 1L);
    long nanos = System.nanoTime() - start;
    steps.add(nanos);
    stepsSinceLog.add(nanos);
    step.outcomes().forEach(sinceLog::add);
    if (course.logsAt(done)) {
      listener.logged(done, sinceLog.score(), stepsSinceLog.meanMillis());
      sinceLog = new Score.Tally();
      stepsSinceLog = new Stopwatch();
    }
  }

  /** Does what is due between two steps. */
  private void pause(int done) {
    listener.update(ACTIVITY, done, course.iterations());
    if (course.savesAt(done)) {
      folder.save(RunFolder.LAST, checkpoint(done));
    }
    if (validation != null && course.validatesAt(done)) {
      Score score = validation.score(trainer, done, listener);
      boolean improved = best == null || score.beats(best.validation());
      if (improved) {
        best = new Best(checkpoint(done), score);
        folder.save(RunFolder.BEST, best.checkpoint());
      }
      latest = score;
      listener.validated(done, score, improved);
    }
  }

  private Checkpoint checkpoint(int done) {
    return new Checkpoint(signature, done, config.toMap(), trainer.loop().weights());
  }

  private @Nullable Snapshot testBest(Snapshot last) {
    if (best == null) {
      return null;
    }
    if (best.checkpoint().iteration() == last.iteration()) {
      return last;
    }
    trainer.loop().loadWeights(best.checkpoint().weights());
    return snapshot(best.checkpoint().iteration(), best.validation());
  }

  private Snapshot snapshot(long iteration, @Nullable Score validated) {
    return new Snapshot(
        iteration, validated, test == null ? null : test.score(trainer, iteration, listener));
  }
}
