package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.Adaptation;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.outer.Hardware;

/** What a checkpoint gives a {@code Maml}: the run's network, its inner steps and the weights. */
public record MetaModel(
    Network network,
    Adaptation adaptation,
    Map<String, PlainArray> weights,
    Hardware hardware,
    long seed) {
  /** Reads a checkpoint, and opens no data. It warns if the run's method was more than MAML. */
  public static MetaModel read(
      Path run, String checkpoint, Config overrides, Consumer<String> warn) {
    Overrides.require(
        overrides,
        option -> option.is(Mark.EXTRACTION) && option.is(Mark.PREDICTION),
        "has no say in a Maml. Leave it out; only the device and plugins have.");
    Saved saved = Saved.read(run, checkpoint, overrides, warn);
    RunSpec spec = saved.spec();
    MethodRequest request = MethodRequest.of(spec, saved.input(), saved.outputs(), List.of());
    Optional<Adaptation> plain =
        spec.method().spec().create(request).plainSteps(request.adaptation());
    Map<String, PlainArray> weights = new LinkedHashMap<>(saved.checkpoint().weights());
    weights.keySet().retainAll(request.network().init(0).keySet());
    if (plain.isEmpty()) {
      warn.accept(
          "This run was trained by %s, but a Maml takes plain inner steps, here at the rate %s. It has the network's weights, and leaves out %s tensors of the method's own."
              .formatted(
                  spec.method().spec(),
                  request.adaptation().optimizer().rate(),
                  saved.checkpoint().weights().size() - weights.size()));
    }
    if (spec.method().training().inductive()) {
      warn.accept(
          "This run normalises inductively. To do the same, call forward(queryX, supportX).");
    }
    Preprocessing pixels = spec.data().pixels();
    if (pixels != null && !pixels.mean().isEmpty()) {
      warn.accept(
          "This run's pixels had the mean %s taken off and were divided by %s. Prepare yours alike."
              .formatted(pixels.mean(), pixels.deviation()));
    }
    if (saved.checkpoint().origin().encoding().exists()) {
      warn.accept(
          "This run's rows were encoded by what was fitted on its training split, which a Maml does"
              + " not do. Take your tasks from the same file and options, or use"
              + " Experiments.adapt.");
    }
    return new MetaModel(
        request.network(),
        plain.orElse(request.adaptation()),
        weights,
        spec.compute().hardware().get(),
        request.seed());
  }
}
