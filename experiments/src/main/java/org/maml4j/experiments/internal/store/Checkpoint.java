package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.Safetensors;

/**
 * A run at one iteration, as one safetensors file that needs no other.
 *
 * @param weights the algorithm's state
 * @param best what had validated best by then, if anything
 * @param progress absent where training cannot go on from these weights, as for an average
 */
public record Checkpoint(
    Origin origin,
    long iteration,
    Map<String, PlainArray> weights,
    @Nullable Best best,
    @Nullable Progress progress) {

  /**
   * What made the weights.
   *
   * @param options every resolved option
   * @param fingerprints hashes of what the options only point to, such as the data
   * @param network the shape of one example as {@code input}, and the number of {@code outputs}
   */
  public record Origin(
      String signature,
      Map<String, Object> options,
      Map<String, Object> fingerprints,
      Map<String, Object> versions,
      Map<String, Object> network,
      TrainedClasses classes,
      StoredEncoding encoding) {}

  /**
   * The weights that validated best. Each checkpoint has them, so none depends on another file.
   *
   * @param criteria the options that the score depends on
   */
  public record Best(
      long iteration, JsonNode validation, JsonNode criteria, Map<String, PlainArray> weights) {}

  /**
   * What training needs besides the weights.
   *
   * @param time in seconds since 1970
   * @param unlogged sums over the steps since the last line of the history
   * @param line this iteration's line of the history; empty if none was due
   * @param validationDue whether a stop cut this iteration's validation short
   */
  public record Progress(
      Map<String, PlainArray> optimizer,
      double time,
      JsonNode unlogged,
      JsonNode line,
      boolean validationDue) {}

  /** Reads a file, and verifies its checksum. */
  public static Checkpoint read(Path file) {
    return of(file, Safetensors.read(file));
  }

  /** Interprets a file's content, and verifies its checksum. */
  public static Checkpoint of(Path file, Safetensors content) {
    return CheckpointFormat.decode(file, content);
  }

  /** Tells a checkpoint from other safetensors files, even when one of its marks is damaged. */
  public static boolean isOne(Safetensors content) {
    return CheckpointFormat.marks(content.metadata());
  }

  /** Returns the readable checkpoint that lies at this path, if one does. */
  public static Optional<Checkpoint> at(Path file) {
    try {
      return Files.isRegularFile(file) ? Optional.of(read(file)) : Optional.empty();
    } catch (InputException e) {
      return Optional.empty();
    }
  }

  /**
   * Returns the file's content.
   *
   * @throws DivergedException if a number in it is not finite
   */
  public Safetensors toSafetensors() {
    return CheckpointFormat.encode(this);
  }
}
