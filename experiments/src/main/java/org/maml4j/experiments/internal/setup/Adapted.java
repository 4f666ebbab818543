package org.maml4j.experiments.internal.setup;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.images.SupportFolder;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.episodes.Classifier;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/**
 * A checkpoint's weights after adaptation on a support folder. The run's data set is never opened.
 *
 * @param threads inside each operation, which decide the rounding
 */
public record Adapted(Preprocessing preprocessing, Classifier classifier, int threads)
    implements AutoCloseable {
  /** The options that can replace the run's own. */
  public static final List<String> OVERRIDES =
      List.of(
          "adaptation-steps",
          "fast-lr",
          "test-adaptation-steps",
          "test-fast-lr",
          "device",
          "intra-op-threads",
          "plugin",
          "set");

  /** Adapts with the steps and the rate that the run tests with, unless they are overridden. */
  public static Adapted on(
      Path run, String checkpoint, SupportFolder support, Config overrides, Consumer<String> warn) {
    for (String name : overrides.toMap().keySet()) {
      if (!OVERRIDES.contains(name)) {
        throw new InputException(
            "--%s has no say in a prediction. Leave it out; these have: --%s."
                .formatted(name, String.join(", --", OVERRIDES)));
      }
    }
    Saved saved = Saved.read(run, checkpoint, overrides, warn);
    Settings settings = saved.settings();
    if (!DataSets.hasImages(settings)) {
      throw new InputException(
          "%s was trained on %s, which has no images. Give a run that classifies images."
              .formatted(run, settings.get(DataSets.DATASET)));
    }
    int ways = settings.get(DataSets.WAYS);
    int classes = support.labels().size();
    if (classes > ways && !Algorithms.has(settings, Algorithms.Trait.BODY_ONLY)) {
      throw new InputException(
          "%s has %s classes, but the run has only %s ways. Leave some out, or train with --ways %s."
              .formatted(support.root(), classes, ways, classes));
    }
    Preprocessing preprocessing = Pixels.preprocessing(settings);
    PlainArray images = preprocessing.read(support.images());
    int threads = Computing.plan(settings).intraOpThreads();
    Classifier classifier = using(threads, () -> adapt(saved, images, support.targets()));
    return new Adapted(preprocessing, classifier, threads);
  }

  private static Classifier adapt(Saved saved, PlainArray images, PlainArray labels) {
    Settings settings = saved.settings();
    Shape input = images.shape().slice(1);
    Network network = Networks.build(settings, input, settings.get(DataSets.WAYS));
    BatchAlgorithm algorithm =
        Algorithms.build(settings, new Algorithms.Subject(network, input, List.of())).algorithm();
    Map<String, PlainArray> fresh = algorithm.init(0);
    Hardware hardware = Computing.hardware(settings);
    Device device = hardware.devices().get(0);
    try (Weights state = new Weights(fresh, algorithm.frozen(), hardware.precision(), device);
        NDManager scope = Torch.newManager(device)) {
      state.load(OwnState.forTesting(saved.checkpoint().weights(), fresh));
      return algorithm.adapt(state.view(scope), images, labels);
    }
  }

  /** Returns a logit for each class, for one image {@code [1, channel, height, width]}. */
  public double[] logits(PlainArray image) {
    return using(threads, () -> classifier.logits(image));
  }

  private static <T> T using(int threads, Supplier<T> work) {
    int callers = Torch.useThreads(threads);
    try {
      return work.get();
    } finally {
      Torch.useThreads(callers);
    }
  }

  @Override
  public void close() {
    classifier.close();
  }
}
