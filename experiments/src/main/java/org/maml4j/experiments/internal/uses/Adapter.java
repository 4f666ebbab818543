package org.maml4j.experiments.internal.uses;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.run.BatchMethod;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.experiments.internal.run.OwnState;
import org.maml4j.experiments.internal.run.RunMethod;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.spec.Trait;

/** A checkpoint's weights, ready to be adapted on support sets. Its data set is never opened. */
public final class Adapter {
  private final Saved saved;
  private final BatchAlgorithm algorithm;
  private final Map<String, PlainArray> fresh;

  private Adapter(Saved saved) {
    this.saved = saved;
    this.algorithm =
        BatchMethod.forPredicting(
            MethodRequest.of(saved.spec(), saved.input(), saved.outputs(), List.of()));
    this.fresh = algorithm.init(0);
  }

  /** Returns the options that can replace the run's own. */
  public static Stream<Option<?>> overrides() {
    return Options.all().stream().filter(option -> option.is(Mark.PREDICTION));
  }

  /** Reads the weights, with the steps and the rate that the run tests with unless overridden. */
  public static Adapter read(Path run, String checkpoint, Config overrides, Consumer<String> warn) {
    String heeded =
        overrides().map(option -> "--" + option.name()).collect(Collectors.joining(", "));
    Overrides.require(
        overrides,
        option -> option.is(Mark.PREDICTION),
        "has no say in a prediction. Leave it out; these have: " + heeded + ".");
    Saved saved = Saved.read(run, checkpoint, overrides, warn);
    saved.spec().data().requireExamples();
    RunMethod.prepare(saved.spec());
    return Adapted.using(threads(saved), () -> new Adapter(saved));
  }

  private static int threads(Saved saved) {
    return saved.spec().compute().plan().intraOpThreads();
  }

  /** Returns the checkpoint and its options. */
  public Saved saved() {
    return saved;
  }

  /** Refuses a support set with more classes than the head has outputs. */
  void requireWays(Path support, int classes) {
    int ways = saved.outputs();
    if (classes > ways && !saved.spec().method().spec().has(Trait.HEADLESS)) {
      throw new InputException(
          "%s has %s classes, but the run has only %s ways. Leave some out, or train with --ways %s."
              .formatted(support, classes, ways, classes));
    }
  }

  /** Adapts on labels, or on real targets as tasks hold them. The caller closes the result. */
  Adapted adapt(PlainArray inputs, PlainArray targets) {
    int threads = threads(saved);
    return new Adapted(
        Adapted.using(threads, () -> withState(state -> algorithm.adapt(state, inputs, targets))),
        threads);
  }

  private <T> T withState(Function<Parameters, T> work) {
    Hardware hardware = saved.spec().compute().hardware().get();
    Device device = hardware.devices().get(0);
    try (Weights state = new Weights(fresh, algorithm.frozen(), hardware.precision(), device);
        NDManager scope = Torch.newManager(device)) {
      state.load(OwnState.forTesting(saved.checkpoint().weights(), fresh));
      return work.apply(state.view(scope));
    }
  }
}
