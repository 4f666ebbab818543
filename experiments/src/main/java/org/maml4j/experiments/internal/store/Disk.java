package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Text;

/** Reads and writes whole files of runs and outputs, and says what a failure means for them. */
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
          "Cannot write %s: %s. Choose another place.".formatted(file, Causes.of(e)), e);
    }
  }

  /** Changes a file of a run. */
  static void keep(Path file, AtomicFile.Work work) {
    try {
      AtomicFile.uninterrupted(work);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot write %s: %s. Earlier checkpoints are whole: make room or make the folder writable, and run the same command again."
              .formatted(file, Causes.of(e)),
          e);
    }
  }

  /** Replaces a text file of a run. */
  public static void keepText(Path file, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    replace(file, out -> out.write(bytes));
  }

  static void replace(Path file, AtomicFile.Content content) {
    requireNoLink(file);
    keep(file, () -> AtomicFile.write(file, content));
  }

  /** A link in someone else's run could lead to any file of this user's. */
  static void requireNoLink(Path file) {
    if (Files.isSymbolicLink(file)) {
      throw new InputException(
          file + " is a link, and a run writes only in its own folder. Put a copy in its place.");
    }
  }

  /** Returns the first of a name, name-2, name-3 … that is not taken. */
  static Path unused(Path file) {
    Path free = file;
    for (int copy = 2; Files.exists(free, LinkOption.NOFOLLOW_LINKS); copy++) {
      free = file.resolveSibling(file.getFileName() + "-" + copy);
    }
    return free;
  }

  static void append(Path file, String line) {
    requireNoLink(file);
    keep(
        file,
        () ->
            Files.writeString(
                file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND));
  }

  /** Reads a file of a run; one that is absent is empty. */
  public static String text(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A pipe or a device would be read for ever.
      throw new InputException(file + " is not a regular file. Move it away.");
    }
    try {
      return Text.decode(Files.readAllBytes(file));
    } catch (NoSuchFileException absent) {
      return "";
    } catch (IOException e) {
      throw new InputException("Cannot read %s: %s. Check it.".formatted(file, Causes.of(e)), e);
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
      throw new InputException(
          "Cannot list %s: %s. Check --runs-dir.".formatted(dir, Causes.of(e)), e);
    }
  }
}
