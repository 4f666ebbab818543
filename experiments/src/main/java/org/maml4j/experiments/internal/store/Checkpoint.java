package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/**
 * A run at one iteration, as one safetensors file.
 *
 * @param options every resolved option of the run
 * @param weights the algorithm's state, stored under {@code state/NAME}
 */
public record Checkpoint(
    String signature,
    long iteration,
    Map<String, Object> options,
    Map<String, PlainArray> weights) {
  private static final String FORMAT_KEY = "maml4j_checkpoint";
  private static final String STATE = "state/";

  /** Tells a checkpoint from other safetensors files. */
  public static boolean isOne(Safetensors content) {
    return content.metadata().containsKey(FORMAT_KEY);
  }

  /** Tells whether a readable checkpoint lies at this path. */
  public static boolean isAt(Path file) {
    try {
      return Files.isRegularFile(file) && isOne(Safetensors.read(file));
    } catch (InputException e) {
      return false;
    }
  }

  /** Interprets a file's content. */
  public static Checkpoint of(Path file, Safetensors content) {
    Map<String, String> metadata = content.metadata();
    if (!isOne(content)) {
      throw new InputException(
          file + " is not a checkpoint. Give a file from a run's checkpoints folder.");
    }
    String format = metadata.get(FORMAT_KEY);
    if (!String.valueOf(RunFolder.FORMAT).equals(format)) {
      throw new InputException(
          "%s has the format %s, but this version reads format %s. Use a newer maml4j."
              .formatted(file, format, RunFolder.FORMAT));
    }
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    content
        .tensors()
        .forEach(
            (name, tensor) -> {
              if (name.startsWith(STATE)) {
                weights.put(name.substring(STATE.length()), tensor);
              }
            });
    try {
      JsonNode options = Json.parse(metadata.getOrDefault("options", ""));
      long iteration = Long.parseLong(metadata.getOrDefault("iteration", ""));
      if (!options.isObject()) {
        throw damaged(file);
      }
      return new Checkpoint(
          metadata.getOrDefault("run", ""), iteration, Json.toMap(options), weights);
    } catch (JsonProcessingException | NumberFormatException e) {
      throw damaged(file);
    }
  }

  private static InputException damaged(Path file) {
    return new InputException("The metadata of " + file + " is damaged. Use another checkpoint.");
  }

  Safetensors toSafetensors() {
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    weights.forEach((name, weight) -> tensors.put(STATE + name, weight));
    return new Safetensors(
        tensors,
        Map.of(
            FORMAT_KEY,
            String.valueOf(RunFolder.FORMAT),
            "run",
            signature,
            "iteration",
            String.valueOf(iteration),
            "options",
            Json.line(options)));
  }
}
