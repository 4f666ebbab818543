package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.Maml;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.PixelOptions;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.run.Resumption;
import org.maml4j.experiments.internal.run.Warnings;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.uses.Adapter;
import org.maml4j.experiments.internal.uses.Episodes;
import org.maml4j.experiments.internal.uses.Exports;
import org.maml4j.experiments.internal.uses.Extraction;
import org.maml4j.experiments.internal.uses.MetaModel;
import org.maml4j.experiments.internal.uses.Predicting;
import org.maml4j.experiments.internal.uses.ProbeImages;
import org.maml4j.experiments.internal.uses.Probes;
import org.maml4j.tasksets.Split;

/**
 * The commands of {@code maml.jar}, as calls. Each throws {@link InputException} for a request that
 * cannot work, before it trains or writes anything.
 *
 * <pre>{@code
 * Result result = Experiments.train(Config.defaults().with("shots", 1).with("iterations", 500));
 * double accuracy = result.last().test().orElseThrow().accuracy();
 * }</pre>
 */
public final class Experiments {
  private static final Listener WARNINGS = new Warnings();

  private Experiments() {}

  /** Trains as {@link #train(Config, Listener)} does, and prints only warnings. */
  public static Result train(Config config) {
    return train(config, WARNINGS);
  }

  /**
   * Meta-trains in the run's folder, from its last checkpoint if it has one, then tests the last
   * weights and those that validated best.
   *
   * @throws org.maml4j.DivergedException if the loss or the meta-gradient stops being finite, or
   *     did when this run was trained before
   * @throws StoppedException if the thread is interrupted or the listener asks for it
   */
  public static Result train(Config config, Listener listener) {
    return train(config, listener, Map.of());
  }

  /** Trains as {@link #train(Config, Listener)} does, and also measures these metrics, by name. */
  public static Result train(Config config, Listener listener, Map<String, Metric> metrics) {
    return Resumption.train(config, listener, new TreeMap<>(metrics));
  }

  /** Evaluates as the method with a listener does, and prints only warnings. */
  public static Evaluated evaluate(Path run, String checkpoint, Split split, Config overrides) {
    return evaluate(run, checkpoint, split, overrides, WARNINGS);
  }

  /**
   * Tests a checkpoint after each inner step. In a run's folder the result is stored, and read when
   * the same weights and options are asked for again.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint {@code last}, {@code previous}, {@code best}, {@code step-N} or a path;
   *     {@code last} if the run is a file
   * @param overrides options that replace the run's own
   */
  public static Evaluated evaluate(
      Path run, String checkpoint, Split split, Config overrides, Listener listener) {
    return Restored.evaluate(run, checkpoint, split, overrides, listener);
  }

  /** Adapts a run's last weights as the method with a listener does, and prints only warnings. */
  public static Predictor adapt(Path run, Path support) {
    return adapt(run, RunFolder.LAST, support, Config.defaults(), WARNINGS);
  }

  /**
   * Adapts a checkpoint on a support set of the kind that it was trained on: a folder of class
   * folders of images, or a file of rows with their labels or targets. Classes number from two up
   * to the run's ways, with any number of examples in each. The run's data set is not needed. The
   * caller closes the result.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint as for {@link #evaluate(Path, String, Split, Config, Listener)}
   * @param overrides of the inner steps and rate that the run tests with, the device and the
   *     intra-op threads
   */
  public static Predictor adapt(
      Path run, String checkpoint, Path support, Config overrides, Listener listener) {
    Adapter adapter = Adapter.read(run, checkpoint, overrides, listener::warn);
    return new Predictor(Predicting.of(adapter, support, listener));
  }

  /** Loads a run's last weights as the method with a listener does, and prints only warnings. */
  public static Maml load(Path run) {
    return load(run, RunFolder.LAST, Config.defaults(), WARNINGS);
  }

  /**
   * Returns a checkpoint as a meta-model with the run's network, precision and inner optimizer, to
   * go on from in a loop of your own. The run's data set is not needed. Of a method that is more
   * than MAML it has only the network's weights, and a warning says so. The caller closes it.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint as for {@link #evaluate(Path, String, Split, Config, Listener)}
   * @param overrides of the device and plugins
   */
  public static Maml load(Path run, String checkpoint, Config overrides, Listener listener) {
    MetaModel stored = MetaModel.read(run, checkpoint, overrides, listener::warn);
    Maml maml =
        Maml.builder(stored.network(), stored.adaptation())
            .seed(stored.seed())
            .precision(stored.hardware().precision())
            .device(stored.hardware().devices().get(0))
            .build();
    try {
      maml.load(stored.weights());
      return maml;
    } catch (InputException e) {
      maml.close();
      throw e;
    }
  }

  /** Writes tasks as the method with a listener does, and prints only warnings. */
  public static String episodes(Config config, Split split, int count, Path out) {
    return episodes(config, split, count, out, WARNINGS);
  }

  /**
   * Writes the tasks {@code 0 … count − 1} of a split, exactly as the network gets them. Tasks of
   * different sizes are padded to the largest.
   *
   * @param out a {@code .safetensors} file, or a {@code .png} sheet, which is not normalised
   * @return the name of the data set that was used
   */
  public static String episodes(
      Config config, Split split, int count, Path out, Listener listener) {
    Config shown = Episodes.isSheet(out) ? PixelOptions.unnormalized(config) : config;
    try (OpenData data = OpenData.of(shown, listener)) {
      data.spec().data().requireExamples();
      Episodes.write(data.tasksets().split(split), count, out);
      return data.name();
    }
  }

  /** Extracts with the last weights, holds out a fifth, and prints only warnings. */
  public static Path extract(Path run, Split split, Path out) {
    return extract(
        run, RunFolder.LAST, split, ProbeImages.USUAL_SHARE, out, Config.defaults(), WARNINGS);
  }

  /**
   * Writes what a checkpoint's body makes of every image of a split, with labels.
   *
   * @param checkpoint as for {@link #evaluate(Path, String, Split, Config, Listener)}
   * @param heldOut the share of each class's images that a probe is to be tested on
   * @param out a folder
   * @param overrides of the data, the precision, the device and plugins; {@code seed} picks the
   *     held-out images
   * @return the file that was written
   */
  public static Path extract(
      Path run,
      String checkpoint,
      Split split,
      double heldOut,
      Path out,
      Config overrides,
      Listener listener) {
    return Extraction.write(run, checkpoint, split, heldOut, out, overrides, listener);
  }

  /** Probes for 100 epochs, and prints only warnings. */
  public static Result probe(Path features) {
    return probe(features, Probes.USUAL_EPOCHS, Config.defaults(), WARNINGS);
  }

  /**
   * Trains or resumes a linear classifier on features, as a run in which each task is one example.
   * It is validated after every epoch.
   *
   * @param features a folder of {@code .npy}, {@code .npz} or safetensors files, or one such file
   * @param options such as {@code meta-batch-size} for the batch, and {@code meta-lr} for the rate
   */
  public static Result probe(Path features, int epochs, Config options, Listener listener) {
    return train(Probes.config(features, epochs, options), listener);
  }

  /**
   * Returns a run's folder, given that folder, the start of its signature, or {@code
   * builtin:omniglot}.
   */
  public static Path findRun(Path runsDir, String run) {
    PluginTrust.distrust(runsDir);
    return RunFolder.find(runsDir, run).dir();
  }

  /**
   * Writes a run's weights with every key of PyTorch's {@code state_dict}: as safetensors, or as
   * {@code torch.save} does if the file ends in {@code .pt} or {@code .pth}.
   *
   * @param checkpoint as for {@link #evaluate(Path, String, Split, Config, Listener)}
   * @return the iteration that the weights are of
   */
  public static long export(Path runDir, String checkpoint, Path out) {
    return export(runDir, checkpoint, out, Config.of(Map.of()), new Listener() {});
  }

  /**
   * Exports as {@link #export(Path, String, Path)} does, and says what a {@code .pt} file leaves
   * out.
   *
   * @param plugins {@code --plugin}, if the run's network comes from a file that has moved
   */
  public static long export(
      Path runDir, String checkpoint, Path out, Config plugins, Listener listener) {
    Overrides.require(
        plugins, OwnOptions.JARS::equals, "does not concern an export. Leave it out.");
    return Exports.export(RunFolder.at(runDir), checkpoint, out, plugins, listener::warn);
  }

  /**
   * Writes the mean of the latest checkpoints that {@code --keep-every} kept, as a checkpoint
   * without optimizer state.
   *
   * @return the iterations that were averaged
   */
  public static List<Long> average(Path runDir, int last, Path out) {
    return Exports.average(RunFolder.at(runDir), last, out);
  }
}
