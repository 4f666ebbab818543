package org.maml4j.experiments.internal.store;

import ai.djl.ndarray.types.DataType;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.files.Json;

/** How a checkpoint is laid out in tensors and metadata. */
final class CheckpointFormat {
  private static final String FORMAT = "maml4j_checkpoint";
  private static final String CHECKSUM = "checksum";
  private static final String PROGRESS = "progress";
  private static final String STATE = "state/";
  private static final String OPTIMIZER = "optimizer/";
  private static final String BEST = "best/";

  private CheckpointFormat() {}

  static boolean marks(Map<String, String> metadata) {
    return metadata.containsKey(FORMAT)
        || (metadata.containsKey(CHECKSUM) && metadata.containsKey(TrainedClasses.KEY));
  }

  static Safetensors encode(Checkpoint checkpoint) {
    Checkpoint.Origin origin = checkpoint.origin();
    Map<String, String> metadata = new TreeMap<>(origin.classes().toMetadata());
    metadata.putAll(origin.encoding().toMetadata());
    metadata.put(FORMAT, String.valueOf(RunFolder.FORMAT));
    metadata.put("run", origin.signature());
    metadata.put("iteration", String.valueOf(checkpoint.iteration()));
    metadata.put("options", Json.line(origin.options()));
    metadata.put("fingerprints", Json.line(origin.fingerprints()));
    metadata.put("versions", Json.line(origin.versions()));
    metadata.put("network", Json.line(origin.network()));
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    checkpoint.weights().forEach((name, tensor) -> tensors.put(STATE + name, tensor));
    Checkpoint.Progress progress = checkpoint.progress();
    if (progress != null) {
      progress.optimizer().forEach((name, tensor) -> tensors.put(OPTIMIZER + name, tensor));
      ObjectNode fields = Json.object().put("time", progress.time());
      fields.set("unlogged", progress.unlogged());
      fields.set("line", progress.line());
      if (progress.validationDue()) {
        fields.put("validation_due", true);
      }
      metadata.put(PROGRESS, Json.line(fields));
    }
    tensors.forEach((name, tensor) -> requireFinite(name, tensor, checkpoint.iteration()));
    Checkpoint.Best best = checkpoint.best();
    if (best != null) {
      if (best.iteration() != checkpoint.iteration()) {
        best.weights().forEach((name, tensor) -> tensors.put(BEST + name, tensor));
      }
      ObjectNode fields = Json.object().put("iteration", best.iteration());
      fields.set("validation", best.validation());
      fields.set("criteria", best.criteria());
      metadata.put("best", Json.line(fields));
    }
    metadata.put(CHECKSUM, ContentHash.ofContent(metadata, tensors));
    return new Safetensors(tensors, metadata);
  }

  private static void requireFinite(String name, PlainArray tensor, long iteration) {
    if (!isFinite(tensor)) {
      throw new DivergedException(
          "By iteration %s, %s had stopped being finite, so it was not saved. Lower --meta-lr or --fast-lr."
              .formatted(iteration, name));
    }
  }

  private static boolean isFinite(PlainArray tensor) {
    if (tensor.type() != DataType.FLOAT32) {
      return Arrays.stream(tensor.toDoubles()).allMatch(Double::isFinite);
    }
    // One bulk copy is far quicker than reading value by value in code that runs this seldom.
    float[] values = new float[(int) tensor.shape().size()];
    tensor.bytes().asFloatBuffer().get(values);
    for (float value : values) {
      if (!Float.isFinite(value)) {
        return false;
      }
    }
    return true;
  }

  static Checkpoint decode(Path file, Safetensors content) {
    Map<String, String> metadata = new TreeMap<>(content.metadata());
    if (!marks(metadata)) {
      throw new InputException(
          file + " is not a checkpoint. Give a file from a run's checkpoints folder.");
    }
    NewerFormatException.check(file, metadata.getOrDefault(FORMAT, ""));
    String checksum = metadata.remove(CHECKSUM);
    if (!ContentHash.ofContent(metadata, content.tensors()).equals(checksum)) {
      throw new InputException(
          file + " is damaged: its content does not match its checksum. Use another checkpoint.");
    }
    try {
      return parse(metadata, content.tensors());
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new InputException(
          "The metadata of " + file + " is damaged. Use another checkpoint.", e);
    }
  }

  private static Checkpoint parse(Map<String, String> metadata, Map<String, PlainArray> tensors)
      throws JsonProcessingException {
    long iteration = Long.parseLong(metadata.getOrDefault("iteration", ""));
    Map<String, PlainArray> weights = under(STATE, tensors);
    JsonNode best = field(metadata, "best");
    long bestIteration = best.path("iteration").asLong();
    JsonNode progress = field(metadata, PROGRESS);
    return new Checkpoint(
        new Checkpoint.Origin(
            metadata.getOrDefault("run", ""),
            Json.toMap(field(metadata, "options")),
            Json.toMap(field(metadata, "fingerprints")),
            Json.toMap(field(metadata, "versions")),
            Json.toMap(field(metadata, "network")),
            TrainedClasses.in(metadata),
            StoredEncoding.in(metadata)),
        iteration,
        weights,
        best.isEmpty()
            ? null
            : new Checkpoint.Best(
                bestIteration,
                best.path("validation"),
                best.path("criteria"),
                bestIteration == iteration ? weights : under(BEST, tensors)),
        progress.isEmpty()
            ? null
            : new Checkpoint.Progress(
                under(OPTIMIZER, tensors),
                progress.path("time").asDouble(),
                progress.path("unlogged"),
                progress.path("line"),
                progress.path("validation_due").asBoolean()));
  }

  private static JsonNode field(Map<String, String> metadata, String key)
      throws JsonProcessingException {
    return Json.parse(metadata.getOrDefault(key, "{}"));
  }

  private static Map<String, PlainArray> under(String prefix, Map<String, PlainArray> tensors) {
    Map<String, PlainArray> part = new LinkedHashMap<>();
    tensors.forEach(
        (name, tensor) -> {
          if (name.startsWith(prefix)) {
            part.put(name.substring(prefix.length()), tensor);
          }
        });
    return part;
  }
}
