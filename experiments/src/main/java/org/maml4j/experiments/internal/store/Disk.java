package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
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
