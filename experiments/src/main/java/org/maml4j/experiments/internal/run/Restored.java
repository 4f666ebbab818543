package org.maml4j.experiments.internal.run;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Evaluated;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.checks.DataChecks;
import org.maml4j.experiments.internal.heads.Head;
import org.maml4j.experiments.internal.heads.HeadSettings;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.HeadOptions;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.Periods;
import org.maml4j.experiments.internal.resolve.PixelOptions;
import org.maml4j.experiments.internal.resolve.RunOptions;
import org.maml4j.experiments.internal.scores.EvaluationJson;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/**
 * A checkpoint's weights in a trainer, with the data to judge them on.
 *
 * @param weights the checkpoint's, or what another head needs of them
 */
public record Restored(
    Checkpoint checkpoint, Tasksets tasksets, Trainer trainer, Map<String, PlainArray> weights)
    implements AutoCloseable {

  /**
   * Loads a checkpoint under the run's options, with one split of the data.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint {@code last}, {@code previous}, {@code best}, {@code step-N} or a path
   */
  public static Restored open(
      Path run, String checkpoint, Split split, Config overrides, Listener listener) {
    Overrides.require(
        overrides.without(RunOptions.RUNS_DIR.name()),
        Overrides::ofEvaluation,
        "concerns only training. Leave it out.");
    if (overrides.toMap().containsKey(HeadOptions.HEAD.name())) {
      Overrides.require(
          overrides,
          option ->
              option.group() != Group.INNER_LOOP
                  && (!option.is(Mark.PREDICTION) || option.group() == Group.PLUGINS),
          "has no effect with --head, which stands in for the run's method. Leave it out.");
    }
    Saved saved = Saved.read(run, checkpoint, overrides, listener::warn);
    RunMethod.prepare(saved.spec());

    OpenData data =
        OpenData.of(PixelOptions.unaugmented(saved.spec().config()), saved.only(split), listener);
    saved.compareData(data.tasksets().fingerprint(), overrides, listener);
    Restored restored =
        new Restored(
            saved.checkpoint(),
            data.tasksets(),
            Trainer.on(data, saved.spec()),
            new LinkedHashMap<>(saved.checkpoint().weights()));
    Optional<HeadSettings> head = saved.spec().method().answering().head();
    try {
      if (ComputeOptions.SIMD.equals(saved.checkpoint().origin().options().get("kernels"))
          && saved.spec().compute().kernels().equals("auto")
          && !ComputeOptions.SIMD.equals(restored.trainer.config().toMap().get("kernels"))) {
        listener.warn(
            "This run was trained on --kernels simd, but is tested on libtorch, so its last digits"
                + " may differ. --kernels simd insists, or says why it cannot run.");
      }
      if (head.isPresent()) {
        restored.keepBody(saved, head.get().head(), listener);
      }
      restored.load(saved);
      return restored;
    } catch (RuntimeException e) {
      restored.close();
      throw e;
    }
  }

  private void keepBody(Saved saved, Head head, Listener listener) {
    Map<String, PlainArray> fresh = trainer.loop().weights();
    weights.keySet().retainAll(fresh.keySet());
    weights.put(
        HeadSettings.CENTRE,
        head.isCentred()
            ? TrainingMean.of(saved, trainer, listener)
            : Objects.requireNonNull(fresh.get(HeadSettings.CENTRE)));
  }

  private void load(Saved saved) {
    try {
      trainer.loadForTesting(weights);
    } catch (InputException e) {
      throw saved.unfit(e);
    }
  }

  /** Tests a checkpoint after each inner step, or reads what the same request gave before. */
  public static Evaluated evaluate(
      Path run, String checkpoint, Split split, Config overrides, Listener listener) {
    try (Restored restored = open(run, checkpoint, split, overrides, listener)) {
      Trainer trainer = restored.trainer;
      Periods periods = trainer.spec().periods();
      boolean validating =
          split == Split.VALIDATION && !overrides.toMap().containsKey("test-tasks");
      int count = validating ? periods.validTasks() : periods.testTasks();
      if (count == 0) {
        throw new InputException(
            "--%s is 0, so there is nothing to evaluate. Give 1 or more."
                .formatted(validating ? "valid-tasks" : "test-tasks"));
      }
      Evaluation evaluation = new Evaluation(trainer, restored.tasksets, split, count, Map.of());
      Checkpoint saved = restored.checkpoint;
      DataChecks.beforeTesting(
          saved.origin().classes(),
          restored.tasksets,
          split,
          count,
          trainer.spec(),
          listener::warn);
      RunFolder folder = RunFolder.at(run);
      Path store = folder.exists() ? folder.evaluations() : null;
      return new Evaluated(
          saved,
          trainer.config(),
          new EvaluationJson(
              evaluation.scores(saved.iteration(), restored.weights, true, store, listener)));
    }
  }

  @Override
  public void close() {
    trainer.close();
    tasksets.close();
  }
}
