package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.OneSplit;

/** A checkpoint, and the options to use it under: its run's, with some replaced. */
public record Saved(Path file, Checkpoint checkpoint, RunSpec spec) {

  /**
   * Reads a checkpoint, and opens no data.
   *
   * @param run a run's folder, or a checkpoint's file
   * @param checkpoint {@code last}, {@code previous}, {@code best}, {@code step-N} or a path
   */
  public static Saved read(Path run, String checkpoint, Config overrides, Consumer<String> warn) {
    RunFolder folder = RunFolder.at(run);
    Path file = folder.locate(checkpoint);
    Checkpoint saved = Checkpoint.read(file);
    boolean own = folder.exists() && folder.signature().equals(saved.origin().signature());
    if (folder.exists() && !own && file.startsWith(folder.checkpoints().dir())) {
      warn.accept(
          "%s belongs to the run %s, and not to that of its folder. It is used under its own options."
              .formatted(file, saved.origin().signature()));
    } else if (own) {
      folder.requireAgreement(saved.origin());
    }
    Map<String, Object> options = own ? folder.options() : saved.origin().options();
    Object code = saved.origin().fingerprints().get(Run.CODE);
    // A lone checkpoint has no runs folder that its jars could be shown to lie outside.
    List<String> jars =
        own
            ? PluginTrust.admit(OwnOptions.jars(options), folder.checkedConfig(), code)
            : PluginTrust.withhold(OwnOptions.jars(options));
    RunSpec spec = Overrides.resolve(options, jars, overrides);
    boolean tracked = saved.weights().keySet().stream().anyMatch(RunningStatistics::includes);
    if (spec.method().running() && !tracked && !"running".equals(options.get("norm"))) {
      throw new InputException(
          "--norm running cannot be used, as this run kept no running statistics. Use inductive, or"
              + " train with --norm running.");
    }
    if (spec.model().taskNorm() != "task".equals(options.get("norm"))) {
      throw new InputException(
          "--norm task has learned weights, so a run is tested with it if and only if it was"
              + " trained with it. Leave out --norm.");
    }
    if (code != null && !spec.code().equals(code)) {
      warn.accept("The plugin's code is not the same as when this run was trained.");
    }
    return new Saved(file, saved, spec);
  }

  /** Returns the use of one split by these weights, whose rows are prepared as in training. */
  public OneSplit only(Split split) {
    Checkpoint.Origin origin = checkpoint.origin();
    return new OneSplit(split, origin.classes().names(), origin.encoding().json());
  }

  /** Returns the shape of one example that the weights were trained on. */
  public Shape input() {
    return new Shape(network().path("input").valueStream().mapToLong(JsonNode::asLong).toArray());
  }

  /** Returns how many outputs the network was trained with. */
  public int outputs() {
    return network().path("outputs").asInt();
  }

  private JsonNode network() {
    return Json.tree(checkpoint.origin().network());
  }

  /** Warns if the data is not what the weights were trained on, and no other was asked for. */
  public void compareData(String fingerprint, Config overrides, Listener listener) {
    if (!fingerprint.equals(checkpoint.origin().fingerprints().get("data"))
        && !Overrides.changeImages(overrides)) {
      String noun = spec.data().pixels() == null ? "examples" : "images";
      listener.warn("These %s of %s differ from the run's.".formatted(noun, spec.data().spec()));
    }
  }

  /** Returns the error for weights that do not fit the network of these options. */
  public InputException unfit(InputException cause) {
    return new InputException(
        "%s: %s\nLeave out the options that change the network."
            .formatted(file, cause.getMessage()),
        cause);
  }
}
