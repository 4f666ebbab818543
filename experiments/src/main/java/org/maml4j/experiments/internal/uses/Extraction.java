package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.checks.DataChecks;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.BatchMethod;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.experiments.internal.run.ModelRequest;
import org.maml4j.experiments.internal.run.RunMethod;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.DataClasses;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.Encoder;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.Torch;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.sampling.DataSet;

/** Writes what a checkpoint's body makes of every image of a split. */
public final class Extraction {
  private static final String FILE = "features.safetensors";

  private Extraction() {}

  /** Writes the file, and returns it. */
  public static Path write(
      Path run,
      String checkpoint,
      Split split,
      double heldOut,
      Path out,
      Config overrides,
      Listener listener) {
    Overrides.require(overrides, Overrides::ofExtraction, "has no say in features. Leave it out.");
    ProbeImages.SHARE.parse("held-out", heldOut);
    requireFolder(out);
    Saved saved = Saved.read(run, checkpoint, overrides, listener::warn);
    RunSpec spec = saved.spec();
    RunMethod.prepare(spec);
    Preprocessing pixels = spec.data().pixels();
    if (pixels == null) {
      throw new InputException(
          "%s has no images to make features of. Give a run that classifies images."
              .formatted(spec.data().spec()));
    }
    Hardware hardware = spec.compute().hardware().get();
    TrainedClasses trained = saved.checkpoint().origin().classes();

    DataSet data =
        spec.data().source().get().progress(listener).only(saved.only(split)).unsampled();
    Gallery gallery = data.gallery();
    DataChecks.beforeExtracting(
        trained, DataClasses.of(data).orElseThrow(), split, spec, listener::warn);
    saved.compareData(gallery.fingerprint(), overrides, listener);
    // Not the run's seed, so that the features of all runs are held out alike.
    long seed = overrides.toMap().containsKey("seed") ? spec.outer().seed() : 0;
    ProbeImages images = ProbeImages.of(gallery, split, heldOut, seed);

    Map<String, PlainArray> tensors;
    int callers = Torch.useThreads(hardware.workers() * spec.compute().plan().intraOpThreads());
    try (Encoder encoder = encoder(saved, pixels.shape(), hardware)) {
      tensors = images.encode(encoder, listener);
    } finally {
      Torch.useThreads(callers);
    }
    Path file = out.resolve(FILE);
    Disk.writeOutput(file, new Safetensors(tensors, metadata(saved, split, images))::writeTo);
    return file;
  }

  private static void requireFolder(Path out) {
    boolean namedAsFile =
        Extension.isAmong(
            out, "safetensors", "npy", "npz", "pt", "pth", "pkl", "csv", "h5", "json", "zip");
    if (!Files.isDirectory(out) && (namedAsFile || Files.exists(out))) {
      throw new InputException(
          "--out is %s, which names a file. Give a folder, and %s is written into it."
              .formatted(out, FILE));
    }
  }

  private static Encoder encoder(Saved saved, Shape input, Hardware hardware) {
    RunSpec spec = saved.spec();
    Body body = Body.of(new ModelRequest(spec, input, spec.data().ways()).network(), input);
    RunningStatistics kept = new MethodRequest(spec, body, input, List.of()).statistics();
    try {
      return new Encoder(
          body,
          saved.checkpoint().weights(),
          kept,
          hardware.precision(),
          hardware.devices().get(0),
          BatchMethod.engine(spec));
    } catch (InputException e) {
      throw saved.unfit(e);
    }
  }

  private static Map<String, String> metadata(Saved saved, Split split, ProbeImages images) {
    Checkpoint checkpoint = saved.checkpoint();
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("classes", Json.line(images.classNames()));
    metadata.put("dataset", saved.spec().data().spec().name());
    metadata.put("split", split.name().toLowerCase(Locale.ROOT));
    metadata.put("run", checkpoint.origin().signature());
    metadata.put("iteration", String.valueOf(checkpoint.iteration()));
    return metadata;
  }
}
