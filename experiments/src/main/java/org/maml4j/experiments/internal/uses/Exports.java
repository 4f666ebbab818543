package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.DataType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.math3.util.MathArrays;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.resolve.ExpectedPixels;
import org.maml4j.experiments.internal.run.ModelRequest;
import org.maml4j.experiments.internal.run.Run;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.arrays.TorchWriter;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.models.internal.StateDict;
import org.maml4j.models.internal.TorchNames;
import org.maml4j.spec.ModelSpec;

/** Files of weights that are made from a run's checkpoints. */
public final class Exports {
  private Exports() {}

  /** Writes a checkpoint's weights under PyTorch's keys, and returns their iteration. */
  public static long export(
      RunFolder run, String checkpoint, Path out, Config plugins, Consumer<String> warn) {
    Checkpoint saved = Checkpoint.read(run.locate(checkpoint));
    if (Checkpoint.at(out).isPresent()) {
      throw taken(out);
    }
    Extension.require("out", out, "safetensors", "pt", "pth");
    if (Extension.isAmong(out, "pt", "pth")) {
      forTorch(Saved.read(run.dir(), checkpoint, plugins, warn), out, warn);
      return saved.iteration();
    }
    StateDict stateDict = keyMap(saved.origin());
    Map<String, String> metadata = new TreeMap<>(saved.origin().classes().toMetadata());
    metadata.putAll(ExpectedPixels.of(saved.origin().options()).toMetadata());
    metadata.putAll(saved.origin().encoding().toMetadata());
    metadata.put("format", "pt");
    metadata.put("run", saved.origin().signature());
    metadata.put("iteration", String.valueOf(saved.iteration()));
    Disk.writeOutput(
        out, new Safetensors(stateDict.fromWeights(saved.weights()), metadata)::writeTo);
    return saved.iteration();
  }

  private static void forTorch(Saved saved, Path out, Consumer<String> warn) {
    Network network = new ModelRequest(saved.spec(), saved.input(), saved.outputs()).network();
    Map<String, PlainArray> weights = saved.checkpoint().weights();
    Map<String, PlainArray> state =
        TorchNames.stateDict(saved.spec().model().spec(), network, weights);
    Disk.writeOutput(out, stream -> TorchWriter.write(state, stream));
    List<String> own = weights.keySet().stream().filter(name -> name.contains("/")).toList();
    if (!own.isEmpty()) {
      warn.accept(
          "%s tensors belong to the algorithm and were left out, such as %s. A safetensors export has them."
              .formatted(own.size(), own.get(0)));
    }
    if (!network.norms().isEmpty() && !saved.spec().method().running()) {
      warn.accept(
          "This run normalised by each batch's statistics, so keep the module's norms in train()"
              + " mode.");
    }
  }

  /** Writes the mean of the last kept checkpoints, and returns their iterations. */
  public static List<Long> average(RunFolder run, int count, Path out) {
    NavigableMap<Long, Path> kept = run.checkpoints().kept();
    if (count < 1 || count > kept.size()) {
      throw new InputException(
          "--last is %s, but the run %s has kept %s checkpoints. Ask for no more than that; training with --keep-every keeps them."
              .formatted(count, run.dir(), kept.size()));
    }
    if (Checkpoint.at(out).map(Checkpoint::progress).isPresent()) {
      throw taken(out);
    }
    Extension.require("out", out, "safetensors");
    Checkpoint newest = Checkpoint.read(kept.lastEntry().getValue());
    while (kept.size() > count) {
      kept.pollFirstEntry();
    }
    Map<String, double[]> sums = new HashMap<>();
    for (Path file : kept.values()) {
      Checkpoint each = Checkpoint.read(file);
      if (!each.origin().signature().equals(newest.origin().signature())) {
        throw new InputException(file + " belongs to another run. Move it away.");
      }
      each.weights().forEach((name, w) -> sums.merge(name, w.toDoubles(), MathArrays::ebeAdd));
    }
    Map<String, PlainArray> means = new LinkedHashMap<>(newest.weights());
    means.replaceAll((name, like) -> mean(Objects.requireNonNull(sums.get(name)), count, like));
    Checkpoint average = new Checkpoint(newest.origin(), newest.iteration(), means, null, null);
    Disk.writeOutput(out, average.toSafetensors()::writeTo);
    return List.copyOf(kept.keySet());
  }

  private static StateDict keyMap(Checkpoint.Origin origin) {
    Object stored = origin.network().get(Run.KEY_MAP);
    return stored != null
        ? Json.convert(stored, StateDict.class)
        : Catalog.find(ModelSpec.class, String.valueOf(origin.options().get("model")))
            .map(StateDict::of)
            .orElse(StateDict.PLAIN);
  }

  private static PlainArray mean(double[] sum, int count, PlainArray like) {
    long[] shape = like.shape().getShape();
    PlainArray exact = PlainArray.of(Arrays.stream(sum).map(x -> x / count).toArray(), shape);
    return like.type() == DataType.FLOAT64 ? exact : PlainArray.of(exact.toFloats(), shape);
  }

  private static InputException taken(Path out) {
    return new InputException(
        out + " is a checkpoint, and writing there would replace it. Choose another --out.");
  }
}
