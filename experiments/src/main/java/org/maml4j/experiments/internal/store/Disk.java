package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.AtomicFile;

/** Writes whole files, and puts the file system's failures into words. */
public final class Disk {
  private Disk() {}

  /** Writes a file at a place that the user named, so that a failure is one of input. */
  public static void writeOutput(Path file, AtomicFile.Content content) {
    if (RunFolder.keeps(file)) {
      throw new InputException(
          file + " belongs to a run, and writing there would replace it. Choose another --out.");
    }
    try {
      AtomicFile.write(file, content);
    } catch (IOException e) {
      throw new InputException(
          "Cannot write %s: %s. Choose another place.".formatted(file, cause(e)), e);
    }
  }

  /** Work on files that can be done again from its start. */
  interface Work {
    void run() throws IOException;
  }

  /**
   * Does the work even on an interrupted thread, which stays interrupted. Java closes a channel
   * under such a thread, just when a stopping run must save.
   */
  static void uninterrupted(Work work) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          work.run();
          return;
        } catch (ClosedByInterruptException again) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Changes a file of a run. */
  static void keep(Path file, Work work) {
    try {
      uninterrupted(work);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot write %s: %s. Earlier checkpoints are whole: make room or make the folder writable, and run the same command again."
              .formatted(file, cause(e)),
          e);
    }
  }

  /** Replaces a text file of a run. */
  public static void keepText(Path file, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    keep(file, () -> AtomicFile.write(file, out -> out.write(bytes)));
  }

  static void append(Path file, String line) {
    keep(
        file,
        () ->
            Files.writeString(
                file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND));
  }

  /** Reads a file of a run; one that is absent is empty. */
  public static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      if (e instanceof NoSuchFileException) {
        return "";
      }
      throw new InputException("Cannot read %s: %s. Check it.".formatted(file, cause(e)), e);
    }
  }

  /** Lists a folder by name; one that is absent is empty. */
  static List<Path> list(Path dir) {
    if (!Files.isDirectory(dir)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(dir)) {
      return files.sorted().toList();
    } catch (IOException e) {
      throw new InputException("Cannot list %s: %s. Check --runs-dir.".formatted(dir, cause(e)), e);
    }
  }

  static String cause(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "there is no such file or folder";
    } else if (failure instanceof AccessDeniedException) {
      return "permission is denied";
    } else if (failure instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is in the way";
    }
    String reason =
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
    return Objects.requireNonNullElse(reason, failure.toString());
  }
}
