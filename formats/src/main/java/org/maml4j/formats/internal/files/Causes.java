package org.maml4j.formats.internal.files;

import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts an exception into words for a user; some carry no more than a path or a host. */
public final class Causes {
  private Causes() {}

  /** Returns the cause alone: the caller names the file. */
  public static String of(Exception e) {
    if (e instanceof AccessDeniedException) {
      return "permission is denied";
    }
    if (e instanceof NoSuchFileException) {
      return "there is no such file or folder";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "the file " + e.getMessage() + " is in the way";
    }
    if (e instanceof UnknownHostException) {
      return "the host " + e.getMessage() + " was not found";
    }
    String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
    return reason == null ? e.toString() : reason;
  }
}
