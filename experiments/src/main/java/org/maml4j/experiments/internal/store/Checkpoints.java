package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.files.AtomicFile;

/** A run's {@code checkpoints} folder. Only the holder of the run's lock may change it. */
public record Checkpoints(Path dir) {
  private static final String PREVIOUS = "previous";

  /** The new {@code last}, whole, for the moment in which the old one becomes {@code previous}. */
  private static final String NEXT = "next";

  private static final String SUFFIX = ".safetensors";
  private static final Pattern KEPT = Pattern.compile("step-(\\d{1,18})\\.safetensors");

  /** The newest checkpoint that is whole, and the damaged ones that were passed over. */
  public record Newest(Path file, Checkpoint checkpoint, List<Path> damaged) {}

  /** Makes a checkpoint the last. The earlier ones move only once it is on the disk. */
  public void advance(Checkpoint checkpoint) {
    Safetensors content = checkpoint.toSafetensors();
    Disk.requireNoLink(file(NEXT));
    Disk.keep(file(RunFolder.LAST), () -> AtomicFile.write(file(NEXT), content::writeTo));
    rotate();
  }

  private void rotate() {
    if (Files.exists(file(RunFolder.LAST))) {
      move(file(RunFolder.LAST), file(PREVIOUS));
    }
    move(file(NEXT), file(RunFolder.LAST));
  }

  private static void move(Path from, Path to) {
    Disk.keep(to, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
  }

  /** Keeps a checkpoint under its iteration's number, unless it is there already. */
  public void keep(Checkpoint checkpoint) {
    Path file = file("step-" + checkpoint.iteration());
    if (!Files.exists(file)) {
      write(file, checkpoint);
    }
  }

  /** Replaces {@code best}. A copy that was put aside goes once the run has made it again. */
  public void saveBest(Checkpoint checkpoint) {
    write(file(RunFolder.BEST), checkpoint);
    Path aside = bestAside(checkpoint);
    if (Checkpoint.at(aside)
        .filter(old -> old.weights().equals(checkpoint.weights()))
        .isPresent()) {
      Disk.keep(aside, () -> Files.delete(aside));
    }
  }

  private Path bestAside(Checkpoint best) {
    return file(RunFolder.BEST + "-" + best.iteration());
  }

  /** Tells whether there is a {@code best}, whole or not. */
  public boolean hasBest() {
    return Files.exists(file(RunFolder.BEST));
  }

  /**
   * Makes {@code best} hold what a checkpoint knows as the best, if it does not yet. Weights from
   * later than the checkpoint, or from another run, exist nowhere else and are put aside.
   */
  public void alignBest(Checkpoint with, Consumer<String> warn) {
    Path file = file(RunFolder.BEST);
    Checkpoint.Best best = with.best();
    Checkpoint found = Checkpoint.at(file).orElse(null);
    if (found == null && hasBest()) {
      warn.accept("%s is damaged, and is now %s.".formatted(file, setAside(file).getFileName()));
    } else if (found != null && best != null && holds(found, best)) {
      return;
    } else if (found != null
        && (found.iteration() > with.iteration()
            || !found.origin().signature().equals(with.origin().signature()))) {
      move(file, Disk.unused(bestAside(found)));
    }
    if (best == null) {
      Disk.keep(file, () -> Files.deleteIfExists(file));
    } else {
      saveBest(
          best.iteration() == with.iteration()
              ? with
              : new Checkpoint(with.origin(), best.iteration(), best.weights(), best, null));
    }
  }

  private static Path setAside(Path damaged) {
    Path aside = Disk.unused(damaged.resolveSibling(damaged.getFileName() + ".damaged"));
    move(damaged, aside);
    return aside;
  }

  private static boolean holds(Checkpoint found, Checkpoint.Best best) {
    return found.iteration() == best.iteration()
        && found.weights().equals(best.weights())
        && found.best() != null
        && found.best().criteria().equals(best.criteria());
  }

  private static void write(Path file, Checkpoint checkpoint) {
    Disk.replace(file, checkpoint.toSafetensors()::writeTo);
  }

  /** Returns the kept checkpoints by iteration. */
  public NavigableMap<Long, Path> kept() {
    NavigableMap<Long, Path> kept = new TreeMap<>();
    for (Path file : Disk.list(dir)) {
      Matcher name = KEPT.matcher(file.getFileName().toString());
      if (name.matches()) {
        kept.put(Long.parseLong(name.group(1)), file);
      }
    }
    return kept;
  }

  /**
   * Finds the checkpoint to resume from, and changes nothing.
   *
   * @throws InputException if there are checkpoints, but none is whole
   */
  public Optional<Newest> newest(Consumer<String> warn) {
    List<Path> damaged = new ArrayList<>();
    Path file = null;
    Checkpoint newest = null;
    for (String name : List.of(NEXT, RunFolder.LAST, PREVIOUS)) {
      if (newest == null && Files.exists(file(name))) {
        file = file(name);
        newest = readOrReport(file, damaged, warn);
      }
    }
    for (Map.Entry<Long, Path> kept : kept().descendingMap().entrySet()) {
      if (newest == null || kept.getKey() > newest.iteration()) {
        Checkpoint later = readOrReport(kept.getValue(), damaged, warn);
        if (later != null) {
          file = kept.getValue();
          newest = later;
        }
      }
    }
    if (newest == null && !damaged.isEmpty()) {
      throw new InputException(
          "No checkpoint in %s is whole. Restore one from a copy, or start again with --fresh."
              .formatted(dir));
    }
    return file == null || newest == null
        ? Optional.empty()
        : Optional.of(new Newest(file, newest, damaged));
  }

  private static @Nullable Checkpoint readOrReport(
      Path file, List<Path> damaged, Consumer<String> warn) {
    try {
      return Checkpoint.read(file);
    } catch (InputException e) {
      boolean unreadable =
          e.getCause() instanceof IOException cause && !(cause instanceof JsonProcessingException);
      if (unreadable || e instanceof NewerFormatException) {
        throw e;
      }
      warn.accept("Passing over a damaged checkpoint for an earlier one. " + e.getMessage());
      damaged.add(file);
      return null;
    }
  }

  /** Sets the damaged checkpoints aside, and makes the newest whole one {@code last}. */
  public void settle(Newest newest) {
    for (Path file : newest.damaged()) {
      setAside(file);
    }
    if (newest.file().equals(file(NEXT))) {
      rotate();
    } else if (!newest.file().equals(file(RunFolder.LAST))) {
      write(file(RunFolder.LAST), newest.checkpoint());
    }
  }

  /** Returns the file that {@code last}, {@code previous}, {@code best} or a path stands for. */
  public Path locate(String checkpoint) {
    if (!List.of(RunFolder.LAST, PREVIOUS, RunFolder.BEST).contains(checkpoint)) {
      boolean kept = KEPT.matcher(checkpoint + SUFFIX).matches();
      return kept ? file(checkpoint) : Path.of(checkpoint);
    }
    if (Files.exists(file(checkpoint))) {
      return file(checkpoint);
    } else if (checkpoint.equals(RunFolder.LAST) && Files.exists(file(NEXT))) {
      return file(NEXT);
    }
    throw new InputException(
        "The run %s has no %s checkpoint. %s"
            .formatted(
                dir.getParent(),
                checkpoint,
                switch (checkpoint) {
                  case RunFolder.BEST ->
                      "Only validation makes one, and no built-in run keeps it; use --checkpoint"
                          + " last.";
                  case PREVIOUS -> "Use --checkpoint last.";
                  default -> "It stopped before it wrote one; train it again.";
                }));
  }

  Path file(String name) {
    return dir.resolve(name + SUFFIX);
  }
}
