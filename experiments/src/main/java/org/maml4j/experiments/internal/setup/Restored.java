package org.maml4j.experiments.internal.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Tasksets;

/** A checkpoint's weights in a trainer, with the data to judge them on. */
public record Restored(Checkpoint checkpoint, Tasksets tasksets, Trainer trainer)
    implements AutoCloseable {
  /** With no training to tell apart from testing, an override of either name sets both. */
  private static final List<String> TWINS =
      List.of("shots", "queries", "adaptation-steps", "fast-lr");

  private static final Set<String> OF_TRAINING =
      Set.of("init", "init-partial", "valid-every", "label-smoothing");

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
    RunFolder folder = new RunFolder(run);
    Path file = folder.locate(checkpoint);
    Checkpoint saved = Checkpoint.read(file);
    boolean own = folder.exists() && folder.signature().equals(saved.origin().signature());
    Map<String, Object> stored = portable(own ? folder.options() : saved.origin().options());
    Settings settings = Options.resolve(paired(overrides), Config.of(stored));
    DataSets.Opened data = DataSets.open(Config.of(settings.toMap()), listener);
    Object trainedOn = saved.origin().fingerprints().get("data");
    if (!data.tasksets().fingerprint().equals(trainedOn)
        && Stream.of("dataset", "image-size", "channels")
            .noneMatch(overrides.toMap()::containsKey)) {
      listener.warn("These images of " + data.tasksets().name() + " differ from the run's.");
    }
    Restored restored = new Restored(saved, data.tasksets(), Trainer.on(data));
    try {
      restored.trainer.loop().loadWeights(saved.weights());
      return restored;
    } catch (InputException e) {
      restored.close();
      throw new InputException(
          "%s: %s\nLeave out the options that change the network.".formatted(file, e.getMessage()),
          e);
    }
  }

  /** Drops what belonged to the machine that trained, and counts that turned an evaluation off. */
  private static Map<String, Object> portable(Map<String, Object> options) {
    Map<String, Object> kept = new LinkedHashMap<>(options);
    kept.keySet().removeIf(name -> Options.named(name).role() == Role.ENVIRONMENT);
    // Weights from a GPU must open on a machine that has none.
    kept.remove("device");
    if (options.get("data-dir") instanceof String dir && Files.exists(Path.of(dir))) {
      kept.put("data-dir", dir);
    }
    kept.remove("valid-tasks", 0);
    kept.remove("test-tasks", 0);
    return kept;
  }

  private static Config paired(Config overrides) {
    Map<String, Object> options = new LinkedHashMap<>(overrides.toMap());
    for (String name : options.keySet()) {
      if (!takes(Options.named(name)) && !name.equals(RunOptions.RUNS_DIR.name())) {
        throw new InputException("--" + name + " concerns only training. Leave it out.");
      }
    }
    for (String name : TWINS) {
      Object value = options.getOrDefault("test-" + name, options.get(name));
      if (value != null) {
        options.put(name, value);
        options.put("test-" + name, value);
      }
    }
    return Config.of(options);
  }

  @Override
  public void close() {
    trainer.close();
    tasksets.close();
  }
}
