package org.maml4j.experiments.internal.store;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.tasksets.internal.datasets.EnvironmentVariables;

/**
 * The trained runs in the jar. Each is unpacked into the cache folder when it is named, and is an
 * ordinary run from there on.
 */
final class BuiltInRuns {
  /** What a built-in run holds. Its checkpoint lacks all that only training needs. */
  static final List<String> FILES =
      List.of(
          "checkpoints/last.safetensors", RunFolder.HISTORY, RunFolder.STATUS, RunFolder.CONFIG);

  private static final String PREFIX = "builtin:";
  private static final List<String> NAMES = List.of("omniglot");

  private BuiltInRuns() {}

  /**
   * Returns the folder of the built-in run that some words name. A file of that name comes first.
   */
  static Optional<Path> find(String words) {
    if (!words.startsWith(PREFIX) || new File(words).exists()) {
      return Optional.empty();
    }
    String name = words.substring(PREFIX.length());
    if (!NAMES.contains(name)) {
      throw new InputException(
          "There is no built-in run \"%s\". Use %s."
              .formatted(
                  name, NAMES.stream().map(PREFIX::concat).collect(Collectors.joining(" or "))));
    }
    return Optional.of(unpack(name, EnvironmentVariables.current().cacheDir()));
  }

  /**
   * Writes the files that are missing or changed. Processes that do so at once write the same
   * bytes.
   */
  static Path unpack(String name, Path cacheDir) {
    Path home = cacheDir.resolve("builtin");
    try {
      // Two versions of maml4j may share the cache, and need not have the same weights.
      byte[] weights = read(name, FILES.get(0));
      String version = new Fingerprint().add(weights, weights.length).hex().substring(0, 8);
      Path dir = home.resolve(version).resolve(name);
      for (String part : FILES) {
        byte[] content = read(name, part);
        Path file = dir.resolve(part);
        if (!Files.isRegularFile(file) || !Arrays.equals(Files.readAllBytes(file), content)) {
          AtomicFile.write(file, out -> out.write(content));
        }
      }
      return dir;
    } catch (IOException e) {
      throw new InputException(
          "%s%s cannot be unpacked into %s: %s. Set MAML_CACHE_DIR to a folder that can be written to."
              .formatted(PREFIX, name, home, Causes.of(e)),
          e);
    }
  }

  private static byte[] read(String name, String part) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(BuiltInRuns.class.getResourceAsStream(name + "/" + part))) {
      return in.readAllBytes();
    }
  }
}
