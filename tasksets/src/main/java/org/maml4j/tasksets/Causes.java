package org.maml4j.tasksets;

import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Puts an exception into words for a user; some carry no more than a path or a host. */
final class Causes {
  private Causes() {}

  static String of(Exception e) {
    String message = e.getMessage();
    if (e instanceof AccessDeniedException) {
      return "no permission for " + message;
    }
    if (e instanceof NoSuchFileException) {
      return message + " does not exist";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "the file " + message + " is in the way";
    }
    if (e instanceof UnknownHostException) {
      return "the host " + message + " was not found";
    }
    return message == null ? e.getClass().getSimpleName() : message;
  }
}
