package org.maml4j.experiments.internal.resolve;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Range;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;

/** Resolves a stored run's options for another use than training, with some replaced. */
public final class Overrides {
  /** With no training to tell apart from testing, an override of either name sets both. */
  private static final List<String> TWINS = List.of("shots", "queries");

  /** An override of these sets only the test's, because the state may be shaped by training's. */
  private static final List<String> INNER = List.of("adaptation-steps", "fast-lr");

  private Overrides() {}

  /** Tells whether an option can change an evaluation. */
  public static boolean ofEvaluation(Option<?> option) {
    return option.group() != Group.OUTER_LOOP
        && option.group() != Group.RUN
        && !option.is(Mark.TRAINING_ONLY);
  }

  /** Tells whether an option can change the features that a run makes. */
  public static boolean ofExtraction(Option<?> option) {
    return option.is(Mark.EXTRACTION) || (option.group() == Group.DATA && ofEvaluation(option));
  }

  /** Tells whether overrides ask for other images than a run's. */
  public static boolean changeImages(Config overrides) {
    return Stream.concat(
            Stream.of(DataOptions.DATASET.option(), EnvironmentOptions.ENV),
            PixelOptions.SHAPE.stream())
        .anyMatch(option -> overrides.toMap().containsKey(option.name()));
  }

  /** Refuses the first override that fails a test. The words follow its name. */
  public static void require(Config overrides, Predicate<Option<?>> heeded, String refusal) {
    for (String name : overrides.toMap().keySet()) {
      if (!heeded.test(Options.named(name))) {
        throw new InputException("--" + name + " " + refusal);
      }
    }
  }

  /**
   * Takes a run's options as the defaults, leaving out those that no longer have an effect.
   *
   * @param jars the plugins to load, unless the overrides name others
   */
  public static RunSpec resolve(Map<String, Object> options, List<String> jars, Config overrides) {
    Map<String, Object> stored = portable(options, overrides);
    if (!jars.isEmpty()) {
      stored.put(OwnOptions.JARS.name(), jars);
    }
    Object ways = stored.get(TaskOptions.WAYS.name());
    if (overrides.toMap().containsKey(HeadOptions.HEAD.name())) {
      stored.remove(TaskOptions.HEAD_WAYS.name());
    } else if (ways != null) {
      // The head stays as it was trained, whatever ways are asked for now.
      stored.putIfAbsent(
          TaskOptions.HEAD_WAYS.name(), Range.of(TaskOptions.WAYS.parse(ways)).most());
    }
    Object assigned = stored.remove(Assignments.OPTION);
    Map<String, Object> defaults = Config.of(stored).toMap();
    Config asked = paired(ModuleFile.expand(overrides)).without(Assignments.OPTION);
    Settings settings = Settings.resolve(Options.all(), asked.toMap(), defaults);
    Object typed = overrides.toMap().get(Assignments.OPTION);
    for (Hyperparameter<?> own : OwnOptions.declared(settings).values()) {
      if (own.isTrainingOnly() && Assignments.read(typed).containsKey(own.name())) {
        throw new InputException("--set " + own.name() + " concerns only training. Leave it out.");
      }
    }
    List<String> set = Assignments.stack(OwnOptions.known(assigned, settings), typed);
    if (!set.isEmpty()) {
      settings =
          Settings.resolve(Options.all(), asked.with(Assignments.OPTION, set).toMap(), defaults);
    }
    return RunSpec.of(TaskOptions.testingOnly(settings));
  }

  /** Drops what belonged to the machine that trained, and counts that turned an evaluation off. */
  private static Map<String, Object> portable(Map<String, Object> options, Config overrides) {
    Map<String, Object> kept = ComputeOptions.yielding(options);
    kept.keySet()
        .removeIf(
            name ->
                Options.named(name).role() == Role.ENVIRONMENT
                    && !Options.named(name).is(Mark.PORTABLE));
    // Weights from a GPU must open on a machine that has none.
    kept.remove("device");
    if (Stream.of("algorithm", HeadOptions.HEAD.name(), HeadOptions.SINGLE.name())
        .anyMatch(overrides.toMap()::containsKey)) {
      // The run's loop was picked for its own algorithm.
      kept.remove("inner-loop");
      kept.remove("checkpoint-inner-steps");
    }
    String dataset = DataOptions.DATASET.option().name();
    boolean wasFolder = isAnyFolder(options.get(dataset));
    Object wanted = overrides.toMap().getOrDefault(dataset, options.get(dataset));
    boolean isFolder = isAnyFolder(wanted);
    // A folder of classes holds no other data set, and has no usual place to fall back on.
    if (options.get(DataOptions.DATA_DIR.name()) instanceof String dir
        && wasFolder == isFolder
        && (isFolder || Files.exists(Path.of(dir)))
        && !DataOptions.isVacant(wanted, Path.of(dir))) {
      kept.put(DataOptions.DATA_DIR.name(), dir);
    }
    kept.remove("valid-tasks", 0);
    kept.remove("test-tasks", 0);
    return kept;
  }

  private static boolean isAnyFolder(@Nullable Object name) {
    return Catalog.find(DataSpec.class, String.valueOf(name))
        .filter(spec -> spec.has(Trait.ANY_FOLDER))
        .isPresent();
  }

  private static Config paired(Config overrides) {
    Map<String, Object> options = new LinkedHashMap<>(overrides.toMap());
    Optional.ofNullable(options.get(EnvironmentOptions.ENV.name()))
        .ifPresent(name -> options.putIfAbsent(DataOptions.DATASET.option().name(), name));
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
