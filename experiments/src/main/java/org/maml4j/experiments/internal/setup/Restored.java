package org.maml4j.experiments.internal.setup;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.tasksets.Tasksets;

/** A checkpoint's weights in a trainer, with the data to judge them on. */
public record Restored(Checkpoint checkpoint, Tasksets tasksets, Trainer trainer)
    implements AutoCloseable {
  private static final Set<String> OF_TRAINING =
      Set.of(
          "augment",
          "init",
          "init-partial",
          "valid-every",
          "label-smoothing",
          "dropout",
          "train-ways",
          "train-queries",
          "cg-steps",
          "cg-damping",
          "inner-batch",
          "multi-step-share",
          "first-order-share");

  /** Tells whether an option can change an evaluation. */
  public static boolean takes(Option<?> option) {
    return option.group() != Group.OUTER_LOOP
        && option.group() != Group.RUN
        && !OF_TRAINING.contains(option.name());
  }

  /**
   * Loads a checkpoint under the run's options.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint {@code last}, {@code previous}, {@code best}, {@code step-N} or a path
   */
  public static Restored open(Path run, String checkpoint, Config overrides, Listener listener) {
    for (String name : overrides.toMap().keySet()) {
      if (!takes(Options.named(name)) && !name.equals(RunOptions.RUNS_DIR.name())) {
        throw new InputException("--" + name + " concerns only training. Leave it out.");
      }
    }
    Saved found = Saved.read(run, checkpoint, overrides, listener::warn);
    Checkpoint saved = found.checkpoint();
    DataSets.Opened data =
        DataSets.open(Pixels.unaugmented(Config.of(found.settings().toMap())), listener);
    compareData(saved, data.tasksets().fingerprint(), overrides, listener);
    Restored restored = new Restored(saved, data.tasksets(), Trainer.on(data, found.settings()));
    try {
      restored.trainer.loadForTesting(saved.weights());
      return restored;
    } catch (InputException e) {
      restored.close();
      throw new InputException(
          "%s: %s\nLeave out the options that change the network."
              .formatted(found.file(), e.getMessage()),
          e);
    }
  }

  /** Warns if the data is not what the weights were trained on, and no other was asked for. */
  static void compareData(
      Checkpoint saved, String fingerprint, Config overrides, Listener listener) {
    if (!fingerprint.equals(saved.origin().fingerprints().get("data"))
        && Stream.of("dataset", "image-size", "channels")
            .noneMatch(overrides.toMap()::containsKey)) {
      Object name = saved.origin().options().get(DataSets.DATASET.name());
      listener.warn("These images of " + name + " differ from the run's.");
    }
  }

  @Override
  public void close() {
    trainer.close();
    tasksets.close();
  }
}
