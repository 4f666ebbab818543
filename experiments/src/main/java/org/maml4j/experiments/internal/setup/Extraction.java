package org.maml4j.experiments.internal.setup;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.transfer.Album;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.Encoder;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.Torch;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Gallery;

/** Writes what a checkpoint's body makes of every image of a split. */
public final class Extraction {
  private static final String FILE = "features.safetensors";
  private static final Set<String> OVERRIDES = Set.of("seed", "precision", "device", "workers");

  private Extraction() {}

  /** Tells whether an option can replace the run's own. */
  public static boolean takes(Option<?> option) {
    return OVERRIDES.contains(option.name())
        || option.group() == Group.PLUGINS
        || (option.group() == Group.DATA && Restored.takes(option));
  }

  /** Writes the file, and returns it. */
  public static Path write(
      Path run,
      String checkpoint,
      Split split,
      double heldOut,
      Path out,
      Config overrides,
      Listener listener) {
    for (String name : overrides.toMap().keySet()) {
      if (!takes(Options.named(name))) {
        throw new InputException("--" + name + " has no say in features. Leave it out.");
      }
    }
    Album.SHARE.parse("held-out", heldOut);
    Saved saved = Saved.read(run, checkpoint, overrides, listener::warn);
    Settings settings = saved.settings();
    if (!DataSets.hasImages(settings)) {
      throw new InputException(
          "%s has no images to make features of. Give a run that classifies images."
              .formatted(settings.get(DataSets.DATASET)));
    }
    Hardware hardware = Computing.hardware(settings);
    Gallery gallery = DataSets.gallery(settings, listener);
    Restored.compareData(saved.checkpoint(), gallery.fingerprint(), overrides, listener);
    // Not the run's seed, so that the features of all runs are held out alike.
    long seed = overrides.toMap().containsKey("seed") ? settings.get(DataSets.SEED) : 0;
    Album album = Album.of(gallery, split, heldOut, seed);

    Map<String, PlainArray> tensors;
    int callers = Torch.useThreads(hardware.workers() * Computing.plan(settings).intraOpThreads());
    try (Encoder encoder = encoder(saved, hardware)) {
      tensors = album.encode(encoder, listener);
    } finally {
      Torch.useThreads(callers);
    }
    Path file = out.resolve(FILE);
    Disk.writeOutput(file, new Safetensors(tensors, metadata(saved, split, album))::writeTo);
    return file;
  }

  private static Encoder encoder(Saved saved, Hardware hardware) {
    Settings settings = saved.settings();
    int size = settings.get(DataSets.IMAGE_SIZE);
    Shape input = new Shape(settings.get(DataSets.CHANNELS), size, size);
    Body body = Body.of(Networks.build(settings, input, settings.get(DataSets.WAYS)), input);
    RunningStatistics kept =
        new RunningStatistics(
            Algorithms.has(settings, Algorithms.Trait.STATISTICS) ? body.norms() : List.of(),
            InnerOptions.training(settings).steps());
    try {
      return new Encoder(
          body,
          saved.checkpoint().weights(),
          kept,
          hardware.precision(),
          hardware.devices().get(0));
    } catch (InputException e) {
      throw new InputException(
          "%s: %s\nLeave out the options that change the network."
              .formatted(saved.file(), e.getMessage()),
          e);
    }
  }

  private static Map<String, String> metadata(Saved saved, Split split, Album album) {
    Checkpoint checkpoint = saved.checkpoint();
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("classes", Json.line(album.classNames()));
    metadata.put("dataset", saved.settings().get(DataSets.DATASET));
    metadata.put("split", split.name().toLowerCase(Locale.ROOT));
    metadata.put("run", checkpoint.origin().signature());
    metadata.put("iteration", String.valueOf(checkpoint.iteration()));
    return metadata;
  }
}
