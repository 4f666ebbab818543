package org.maml4j.experiments.internal.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.plugins.Assignments;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;

/** A checkpoint, and the options to use it under: its run's, with some replaced. */
record Saved(Path file, Checkpoint checkpoint, Settings settings) {
  /** With no training to tell apart from testing, an override of either name sets both. */
  private static final List<String> TWINS = List.of("shots", "queries");

  /** An override of these sets only the test's, because the state may be shaped by training's. */
  private static final List<String> INNER = List.of("adaptation-steps", "fast-lr");

  /**
   * Reads a checkpoint, and opens no data.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint {@code last}, {@code previous}, {@code best}, {@code step-N} or a path
   */
  static Saved read(Path run, String checkpoint, Config overrides, Consumer<String> warn) {
    RunFolder folder = new RunFolder(run);
    Path file = folder.locate(checkpoint);
    Checkpoint saved = Checkpoint.read(file);
    boolean own = folder.exists() && folder.signature().equals(saved.origin().signature());
    Map<String, Object> stored =
        portable(own ? folder.options() : saved.origin().options(), overrides);
    if (own) {
      // A lone checkpoint may be a stranger's, so the code that it names is not run unasked.
      jars(folder.options()).ifPresent(jars -> stored.put(Plugins.JARS.name(), jars));
    }
    Config asked = paired(overrides);
    Object assigned = stored.remove(Assignments.OPTION);
    Settings unassigned = Options.resolve(asked.without(Assignments.OPTION), Config.of(stored));
    List<String> set =
        Assignments.stack(
            Plugins.known(assigned, unassigned), asked.toMap().get(Assignments.OPTION));
    Settings settings =
        DataSets.testingOnly(
            set.isEmpty()
                ? unassigned
                : Options.resolve(asked.with(Assignments.OPTION, set), Config.of(stored)));
    Object code = saved.origin().fingerprints().get(Plugins.FINGERPRINT);
    if (code != null && !Plugins.fingerprint(settings).equals(Optional.of(code))) {
      warn.accept("The plugin's code is not the same as when this run was trained.");
    }
    return new Saved(file, saved, settings);
  }

  private static Optional<Object> jars(Map<String, Object> options) {
    return Optional.ofNullable(options.get(Plugins.JARS.name()))
        .filter(
            jars ->
                Plugins.JARS.parse(jars).stream()
                    .map(Path::of)
                    .allMatch(jar -> jar.isAbsolute() && Files.exists(jar)));
  }

  /** Drops what belonged to the machine that trained, and counts that turned an evaluation off. */
  private static Map<String, Object> portable(Map<String, Object> options, Config overrides) {
    Map<String, Object> kept = new LinkedHashMap<>(options);
    kept.keySet()
        .removeIf(
            name ->
                Options.named(name).role() == Role.ENVIRONMENT
                    && !name.equals(DataSets.SKIP_BAD_IMAGES.name()));
    // Weights from a GPU must open on a machine that has none.
    kept.remove("device");
    Object dataset = options.get(DataSets.DATASET.name());
    Object asked = overrides.toMap().get(DataSets.DATASET.name());
    boolean wasFolder = DataSets.FOLDER.equals(dataset);
    boolean isFolder = DataSets.FOLDER.equals(Objects.toString(asked, String.valueOf(dataset)));
    // A folder of classes holds no other data set, and has no usual place to fall back on.
    if (options.get(DataSets.DATA_DIR.name()) instanceof String dir
        && wasFolder == isFolder
        && (isFolder || Files.exists(Path.of(dir)))) {
      kept.put(DataSets.DATA_DIR.name(), dir);
    }
    kept.remove("valid-tasks", 0);
    kept.remove("test-tasks", 0);
    return kept;
  }

  private static Config paired(Config overrides) {
    Map<String, Object> options = new LinkedHashMap<>(overrides.toMap());
    for (String name : TWINS) {
      Object value = options.getOrDefault("test-" + name, options.get(name));
      if (value != null) {
        options.put(name, value);
        options.put("test-" + name, value);
      }
    }
    for (String name : INNER) {
      Optional.ofNullable(options.remove(name))
          .ifPresent(v -> options.putIfAbsent("test-" + name, v));
    }
    return Config.of(options);
  }
}
