package org.maml4j.experiments.internal.setup;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.Signature;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.experiments.internal.store.Versions;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/**
 * A checked request to train: its folder, and all that computes. Opening it writes nothing.
 *
 * @param given the options as they were asked for, without {@code --fresh}
 * @param fresh whether what the folder holds is to be moved aside
 * @param inherited the classes that the initial weights were trained on
 */
public record Run(
    RunFolder folder,
    Config given,
    boolean fresh,
    Map<String, String> fingerprints,
    Tasksets data,
    Trainer trainer,
    TrainedClasses inherited)
    implements AutoCloseable {
  private static final String HORIZON = "schedule-horizon";

  /**
   * Makes every check that needs no lock, finds the folder of the signature, and builds a trainer
   * on the plan that is stored there.
   */
  public static Run open(Config request, DataSets.Opened data, Consumer<String> warn) {
    boolean fresh = data.settings().find(RunOptions.FRESH).orElse(false);
    Config given = Plugins.absolute(request.without(RunOptions.FRESH.name()));
    Settings wished = data.settings();
    Optional<InitialWeights> init = InitialWeights.of(wished);
    Map<String, String> fingerprints = new TreeMap<>(Map.of("data", data.tasksets().fingerprint()));
    init.ifPresent(found -> fingerprints.put("init", ContentHash.ofWeights(found.weights())));
    Plugins.fingerprint(wished).ifPresent(code -> fingerprints.put(Plugins.FINGERPRINT, code));
    Path runsDir = Path.of(wished.get(RunOptions.RUNS_DIR));
    RunFolder folder = new RunFolder(runsDir.resolve(Signature.of(wished, fingerprints)));
    Config config = given.with("dataset", data.name());
    if (DataSets.hasNoUsualPlace(data.name()) && wished.find(DataSets.DATA_DIR).isPresent()) {
      // Later commands must find it from any working directory.
      config =
          config.with(
              DataSets.DATA_DIR.name(), Path.of(wished.get(DataSets.DATA_DIR)).toAbsolutePath());
    }
    Map<String, Object> stored = fresh ? Map.of() : storedOptions(folder, warn);
    if (stored.isEmpty() && wished.toMap().containsKey(HORIZON)) {
      noteHorizon(runsDir, wished, fingerprints, warn);
    }
    Settings settings = Options.resolve(planned(config, stored, warn));
    TrainedClasses inherited = init.map(InitialWeights::classes).orElse(TrainedClasses.NONE);
    Trainer trainer = Trainer.on(new DataSets.Opened(data.tasksets(), settings));
    try {
      trainer.warnings().forEach(warn);
      init.ifPresent(found -> found.loadInto(trainer, warn));
      for (Split split : Course.of(settings).judgedSplits()) {
        Unseen.require(inherited, data.tasksets(), split, settings, warn);
      }
    } catch (RuntimeException e) {
      trainer.close();
      throw e;
    }
    return new Run(folder, given, fresh, fingerprints, data.tasksets(), trainer, inherited);
  }

  private static Map<String, Object> storedOptions(RunFolder folder, Consumer<String> warn) {
    if (!folder.exists()) {
      return folder
          .checkpoints()
          .newest(reportedOnResuming -> {})
          .map(newest -> newest.checkpoint().origin().options())
          .orElse(Map.of());
    }
    String then = folder.versions().get("maml4j");
    String now = Versions.current().get("maml4j");
    if (!Objects.equals(then, now)) {
      warn.accept(
          "This run was trained with maml4j %s, and this is %s. The result may differ from that of either alone."
              .formatted(then, now));
    }
    return folder.options();
  }

  private static Config planned(Config config, Map<String, Object> stored, Consumer<String> warn) {
    Config planned = config;
    for (Map.Entry<String, Object> part : withRole(stored, Role.PLAN).entrySet()) {
      Object asked = config.toMap().get(part.getKey());
      if (asked == null || asked.equals("auto")) {
        planned = planned.with(part.getKey(), part.getValue());
      } else if (!asked.equals(part.getValue())) {
        warn.accept(
            "--%s %s overrides this run's plan, which has %s. The rounding changes, so the bits will differ from an uninterrupted run's."
                .formatted(part.getKey(), asked, part.getValue()));
      }
    }
    return planned;
  }

  /** Picks the options of one role. One that this version does not know has none. */
  public static Map<String, Object> withRole(Map<String, Object> options, Role role) {
    Map<String, Object> picked = new TreeMap<>();
    Options.all().stream()
        .filter(option -> option.role() == role)
        .forEach(
            option ->
                Optional.ofNullable(options.get(option.name()))
                    .ifPresent(value -> picked.put(option.name(), option.parse(value))));
    return picked;
  }

  private static void noteHorizon(
      Path runsDir, Settings wished, Map<String, String> fingerprints, Consumer<String> warn) {
    for (RunFolder other : RunFolder.all(runsDir)) {
      Optional<Object> horizon = horizonThatGives(other, wished, fingerprints);
      if (horizon.isPresent()) {
        warn.accept(
            "This is a new run only because its schedule's horizon is %s, and that of %s is %s. To continue that run, give --%s %s."
                .formatted(
                    wished.toMap().get(HORIZON),
                    other.dir(),
                    horizon.get(),
                    HORIZON,
                    horizon.get()));
        return;
      }
    }
  }

  /** Returns another run's horizon, if that is all that tells it from the wished one. */
  private static Optional<Object> horizonThatGives(
      RunFolder other, Settings wished, Map<String, String> fingerprints) {
    Config config = Config.of(wished.toMap());
    try {
      return Optional.ofNullable(other.options().get(HORIZON))
          .filter(horizon -> !horizon.equals(config.toMap().get(HORIZON)))
          .filter(
              horizon ->
                  Signature.of(Options.resolve(config.with(HORIZON, horizon)), fingerprints)
                      .equals(other.signature()));
    } catch (InputException unreadableOrUnlike) {
      return Optional.empty();
    }
  }

  /** Returns every option, with the data set and the plan that are really used. */
  public Config config() {
    return Config.of(trainer.settings().toMap());
  }

  /** Describes weights that this run makes, which have seen these classes. */
  public Checkpoint.Origin origin(TrainedClasses classes) {
    return new Checkpoint.Origin(
        folder.dir().getFileName().toString(),
        config().toMap(),
        new TreeMap<>(fingerprints),
        new LinkedHashMap<>(Versions.current()),
        new TreeMap<>(Map.of("input", data.inputShape().getShape(), "outputs", data.outputs())),
        classes);
  }

  @Override
  public void close() {
    trainer.close();
  }
}
