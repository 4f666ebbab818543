package org.maml4j.formats.internal.pictures;

import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;

/** Why a picture is refused. The message gives the cause and the way out, but not the file. */
final class Unreadable extends IOException {
  private static final long serialVersionUID = 1L;

  Unreadable(String message) {
    super(message);
  }

  static Unreadable cutShort() {
    return new Unreadable("it is cut short. Replace it with a whole copy.");
  }

  static Unreadable damaged(String how) {
    return new Unreadable("it is damaged (" + how + "). Replace it with a whole copy.");
  }

  static Unreadable overstated() {
    return damaged("its header claims more than the file holds");
  }

  static Unreadable unsupported(String format) {
    return new Unreadable(
        "it is " + format + ", which is not supported. Convert it to PNG or an ordinary JPEG.");
  }

  /** Words an image reader's complaint, whose innermost cause says most. */
  static Unreadable fromReader(Throwable complaint) {
    if (complaint instanceof Unreadable known) {
      return known;
    }
    if (complaint instanceof EOFException) {
      return overstated();
    }
    if (complaint.getCause() != null) {
      return fromReader(complaint.getCause());
    }
    return damaged(Objects.requireNonNullElse(complaint.getMessage(), "its data makes no sense"));
  }
}
