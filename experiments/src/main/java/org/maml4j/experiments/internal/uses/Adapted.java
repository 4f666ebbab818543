package org.maml4j.experiments.internal.uses;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.BatchMethod;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.experiments.internal.run.OwnState;
import org.maml4j.experiments.internal.run.RunMethod;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.episodes.Classifier;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.GradientMode;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.spec.Trait;

/**
 * A checkpoint's weights after adaptation on a support folder. The run's data set is never opened.
 *
 * @param background of the images that the network was trained on
 * @param threads inside each operation, which decide the rounding
 */
public record Adapted(
    Preprocessing preprocessing, Background background, Classifier classifier, int threads)
    implements AutoCloseable {
  /** Returns the options that can replace the run's own. */
  public static Stream<Option<?>> overrides() {
    return Options.all().stream().filter(option -> option.is(Mark.PREDICTION));
  }

  /** Adapts with the steps and the rate that the run tests with, unless they are overridden. */
  public static Adapted on(
      Path run, String checkpoint, SupportFolder support, Config overrides, Consumer<String> warn) {
    String heeded =
        overrides().map(option -> "--" + option.name()).collect(Collectors.joining(", "));
    Overrides.require(
        overrides,
        option -> option.is(Mark.PREDICTION),
        "has no say in a prediction. Leave it out; these have: " + heeded + ".");
    Saved saved = Saved.read(run, checkpoint, overrides, warn);
    RunSpec spec = saved.spec();
    RunMethod.prepare(spec);
    Preprocessing pixels = spec.data().pixels();
    if (pixels == null) {
      throw new InputException(
          "%s was trained on %s, which has no images. Give a run that classifies images."
              .formatted(run, spec.data().spec()));
    }
    int ways = spec.data().ways();
    int classes = support.labels().size();
    if (classes > ways && !spec.method().spec().has(Trait.HEADLESS)) {
      throw new InputException(
          "%s has %s classes, but the run has only %s ways. Leave some out, or train with --ways %s."
              .formatted(support.root(), classes, ways, classes));
    }
    Background trained = saved.checkpoint().origin().classes().background();
    PlainArray images = pixels.read(support.images(), trained, warn);
    int threads = spec.compute().plan().intraOpThreads();
    return new Adapted(
        pixels, trained, using(threads, () -> adapt(saved, images, support.targets())), threads);
  }

  private static Classifier adapt(Saved saved, PlainArray images, PlainArray labels) {
    RunSpec spec = saved.spec();
    BatchAlgorithm algorithm =
        BatchMethod.forPredicting(
            MethodRequest.of(spec, images.shape().slice(1), spec.data().ways(), List.of()));
    Map<String, PlainArray> fresh = algorithm.init(0);
    Hardware hardware = spec.compute().hardware().get();
    Device device = hardware.devices().get(0);
    try (Weights state = new Weights(fresh, algorithm.frozen(), hardware.precision(), device);
        NDManager scope = Torch.newManager(device)) {
      state.load(OwnState.forTesting(saved.checkpoint().weights(), fresh));
      return algorithm.adapt(state.view(scope), images, labels);
    }
  }

  /** Returns each image's logits, one for each class. */
  public List<double[]> logits(PlainArray images) {
    return using(threads, () -> classifier.logits(images));
  }

  private static <T> T using(int threads, Supplier<T> work) {
    int callers = Torch.useThreads(threads);
    try {
      return GradientMode.keptThrough(work);
    } finally {
      Torch.useThreads(callers);
    }
  }

  @Override
  public void close() {
    classifier.close();
  }
}
