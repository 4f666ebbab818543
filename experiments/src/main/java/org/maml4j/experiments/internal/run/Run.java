package org.maml4j.experiments.internal.run;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.checks.DataChecks;
import org.maml4j.experiments.internal.checks.StatisticsCheck;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.HeadOptions;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.RunOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.resolve.Signature;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.StoredEncoding;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.experiments.internal.store.Versions;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.internal.episodes.FixedStatistics;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.models.internal.StateDict;
import org.maml4j.spec.ModelSpec;
import org.maml4j.tasksets.Tasksets;

/**
 * A checked request to train: its folder, and all that computes. Opening it writes nothing.
 *
 * @param given the options as they were asked for, without {@code --fresh}
 * @param fresh whether what the folder holds is to be moved aside
 * @param inherited the classes that the initial weights were trained on
 */
public record Run(
    String signature,
    RunFolder folder,
    Config given,
    boolean fresh,
    Map<String, String> fingerprints,
    Tasksets data,
    Trainer trainer,
    TrainedClasses inherited)
    implements AutoCloseable {
  /** The name of the hash of plugins' code, among a run's fingerprints. */
  static final String CODE = "plugin";

  /** The key of a plugin's key map in a checkpoint, by which an export needs no jar. */
  public static final String KEY_MAP = "state_dict";

  /**
   * Makes every check that needs no lock, finds the folder of the signature, and builds a trainer
   * on the plan that is stored there.
   */
  public static Run open(Config request, OpenData data, Consumer<String> warn) {
    return open(request, data, true, warn);
  }

  /** Opens a run that may be trained on another machine, whose memory is then not known. */
  public static Run open(Config request, OpenData data, boolean here, Consumer<String> warn) {
    RunSpec wished = data.spec();
    HeadOptions.requireNone(wished);
    boolean fresh = wished.places().fresh();
    Config given = OwnOptions.absolute(request.without(RunOptions.FRESH.name()));
    Optional<InitialWeights> init =
        wished.model().init().map(file -> InitialWeights.read(file, wished));
    Map<String, String> fingerprints = new TreeMap<>(Map.of("data", data.tasksets().fingerprint()));
    init.ifPresent(found -> fingerprints.put("init", ContentHash.ofWeights(found.weights())));
    if (!wished.code().isEmpty()) {
      fingerprints.put(CODE, wished.code());
    }
    String signature = Signature.of(wished, fingerprints);
    Path runsDir = wished.places().runsDir();
    RunFolder folder =
        fresh ? new RunFolder(runsDir.resolve(signature)) : RunFolder.of(runsDir, signature);
    Map<String, Object> stored = fresh ? Map.of() : storedOptions(folder, warn);
    if (stored.isEmpty()) {
      new NearMiss(wished, wished.naming(given), fingerprints).explain().ifPresent(warn);
    }
    RunSpec spec = planned(wished.naming(given), stored, data, warn);
    if (here) {
      MemoryEstimate.require(spec, data.tasksets(), !stored.isEmpty(), warn);
    }
    TrainedClasses inherited = init.map(InitialWeights::classes).orElse(TrainedClasses.NONE);
    Trainer trainer = Trainer.on(new OpenData(data.tasksets(), spec), spec);
    try {
      StatisticsCheck.require(spec, trainer.network());
      trainer.warnings().forEach(warn);
      init.ifPresent(found -> found.loadInto(trainer, StoredEncoding.of(data.tasksets()), warn));
      if (FixedStatistics.areUsedBy(trainer.network())
          && !trainer.network().norms().isEmpty()
          && !RunningStatistics.haveSeenData(trainer.loop().weights())) {
        throw new InputException(
            "The running statistics are fixed, but the initial weights have none. Give --statistics"
                + " tracked, another --norm, or an --init that has them.");
      }
      DataChecks.beforeTraining(inherited, data.tasksets(), spec, warn);
    } catch (RuntimeException e) {
      trainer.close();
      throw e;
    }
    return new Run(
        signature, folder, given, fresh, fingerprints, data.tasksets(), trainer, inherited);
  }

  /** A run on our own kernels goes on without them, and says so, where they cannot run. */
  private static RunSpec planned(
      Config asked, Map<String, Object> stored, OpenData data, Consumer<String> warn) {
    RunSpec spec = RunSpec.of(ComputeOptions.planned(asked, stored, warn));
    if (!ComputeOptions.SIMD.equals(stored.get("kernels"))
        || ComputeOptions.SIMD.equals(asked.toMap().get("kernels"))) {
      return spec;
    }
    Optional<String> obstacle = InnerPath.obstacle(MethodRequest.of(spec, data));
    if (obstacle.isEmpty() && spec.compute().kernels().equals(ComputeOptions.SIMD)) {
      return spec;
    }
    obstacle.ifPresent(
        cause ->
            warn.accept(
                "This run's plan has --kernels simd, but %s. It goes on with libtorch, so the bits will differ from an uninterrupted run's."
                    .formatted(cause)));
    return RunSpec.of(ComputeOptions.planned(asked, ComputeOptions.yielding(stored), said -> {}));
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

  /** Returns every option, with the data set and the plan that are really used. */
  public Config config() {
    return trainer.config();
  }

  /** Describes weights that this run makes, which have seen these classes. */
  public Checkpoint.Origin origin(TrainedClasses classes) {
    Map<String, Object> network =
        new TreeMap<>(Map.of("input", data.inputShape().getShape(), "outputs", data.outputs()));
    ModelSpec model = trainer.spec().model().spec();
    if (!Catalog.all(ModelSpec.class).contains(model)
        && !StateDict.of(model).equals(StateDict.PLAIN)) {
      network.put(KEY_MAP, StateDict.of(model));
    }
    return new Checkpoint.Origin(
        signature,
        config().toMap(),
        new TreeMap<>(fingerprints),
        new LinkedHashMap<>(Versions.current()),
        network,
        classes,
        StoredEncoding.of(data));
  }

  @Override
  public void close() {
    trainer.close();
  }
}
