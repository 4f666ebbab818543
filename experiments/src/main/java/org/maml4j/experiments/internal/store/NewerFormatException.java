package org.maml4j.experiments.internal.store;

import java.nio.file.Path;
import org.maml4j.InputException;

/** A file of a later maml4j, which must not be mistaken for a damaged one and replaced. */
final class NewerFormatException extends InputException {
  private static final long serialVersionUID = 1L;

  private NewerFormatException(String message) {
    super(message);
  }

  static void check(Path file, String format) {
    if (format.matches("\\d{1,9}") && Integer.parseInt(format) > RunFolder.FORMAT) {
      throw new NewerFormatException(
          "%s has the format %s, but this version reads format %s. Use a newer maml4j."
              .formatted(file, format, RunFolder.FORMAT));
    }
  }
}
