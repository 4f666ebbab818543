package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.AtomicFile;

/** The folder of one run: {@code config.json} and {@code checkpoints/}. */
public record RunFolder(Path dir) {
  /** The checkpoint of the latest weights. */
  public static final String LAST = "last";

  /** The checkpoint of the weights that validated best. */
  public static final String BEST = "best";

  static final int FORMAT = 1;

  private static final String CONFIG = "config.json";
  private static final String CHECKPOINTS = "checkpoints";

  /** Finds a run by its folder, or by the start of its signature. */
  public static RunFolder find(Path runsDir, String run) {
    for (Path dir : List.of(Path.of(run), runsDir.resolve(run))) {
      if (isRun(dir)) {
        return new RunFolder(dir);
      }
    }
    List<String> matches = signatures(runsDir).stream().filter(s -> s.startsWith(run)).toList();
    if (matches.isEmpty()) {
      throw new InputException(
          "\"%s\" is neither a run's folder nor the start of a signature in %s. Check it, or give --runs-dir."
              .formatted(run, runsDir));
    } else if (matches.size() > 1) {
      throw new InputException(
          "\"%s\" could be any of the runs %s. Give more of the signature."
              .formatted(run, String.join(", ", matches)));
    }
    return new RunFolder(runsDir.resolve(matches.get(0)));
  }

  /** Tells whether a file exists as some run's config or checkpoint, by whatever path or link. */
  static boolean keeps(Path file) {
    try {
      Path real = file.toRealPath();
      Path folder = real.getParent();
      return (real.endsWith(CONFIG) && isRun(folder))
          || (folder != null && folder.endsWith(CHECKPOINTS) && isRun(folder.getParent()));
    } catch (IOException absent) {
      return false;
    }
  }

  private static boolean isRun(@Nullable Path dir) {
    return dir != null
        && Files.isRegularFile(dir.resolve(CONFIG))
        && Files.isDirectory(dir.resolve(CHECKPOINTS));
  }

  private static List<String> signatures(Path runsDir) {
    if (!Files.isDirectory(runsDir)) {
      return List.of();
    }
    try (Stream<Path> folders = Files.list(runsDir)) {
      return folders
          .filter(folder -> Files.isRegularFile(folder.resolve(CONFIG)))
          .map(folder -> folder.getFileName().toString())
          .filter(name -> name.length() == Signature.LENGTH)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new InputException(
          "Cannot list %s: %s. Check --runs-dir.".formatted(runsDir, Disk.cause(e)), e);
    }
  }

  /**
   * Makes the folder and writes its config. An earlier run's checkpoints are moved aside, never
   * overwritten.
   *
   * @param description what {@code config.json} holds besides the format and the versions
   */
  public void create(Map<String, Object> description, Consumer<String> warn) {
    Map<String, Object> config = new LinkedHashMap<>(Map.of("format", FORMAT));
    config.putAll(description);
    config.put("versions", Versions.current());
    try {
      if (Files.exists(file(LAST)) || Files.exists(file(BEST))) {
        warn.accept("This run starts again. Its earlier folder is now " + moveAside() + ".");
      }
      Files.createDirectories(dir.resolve(CHECKPOINTS));
      byte[] text = Json.indented(config).getBytes(StandardCharsets.UTF_8);
      AtomicFile.write(dir.resolve(CONFIG), out -> out.write(text));
    } catch (IOException e) {
      throw new InputException(
          "Cannot make the run folder %s: %s. Choose another --runs-dir."
              .formatted(dir, Disk.cause(e)),
          e);
    }
  }

  private Path moveAside() throws IOException {
    for (int copy = 1; ; copy++) {
      Path aside = dir.resolveSibling(dir.getFileName() + ".old-" + copy);
      if (!Files.exists(aside)) {
        return Files.move(dir, aside);
      }
    }
  }

  /** Replaces the checkpoint of that name. */
  public void save(String name, Checkpoint checkpoint) {
    try {
      AtomicFile.write(file(name), checkpoint.toSafetensors()::writeTo);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot write %s: %s. Earlier checkpoints are untouched; make room, or choose another --runs-dir."
              .formatted(file(name), Disk.cause(e)),
          e);
    }
  }

  /** Returns the file that {@code last}, {@code best} or a path stands for. */
  public Path locate(String checkpoint) {
    if (!checkpoint.equals(LAST) && !checkpoint.equals(BEST)) {
      return Path.of(checkpoint);
    }
    if (!Files.exists(file(checkpoint))) {
      throw new InputException(
          "The run %s has no %s checkpoint. %s"
              .formatted(
                  dir,
                  checkpoint,
                  checkpoint.equals(BEST)
                      ? "Only validation makes one; use --checkpoint last."
                      : "It stopped before it wrote one; train it again."));
    }
    return file(checkpoint);
  }

  private Path file(String checkpoint) {
    return dir.resolve(CHECKPOINTS).resolve(checkpoint + ".safetensors");
  }
}
