package org.maml4j.formats.internal.files;

import java.util.Locale;
import java.util.Set;

/** What operating systems and file servers leave among a user's files. */
public final class Clutter {
  private static final Set<String> NAMES =
      Set.of("__macosx", "@eadir", "$recycle.bin", "lost+found", "thumbs.db", "desktop.ini");

  private Clutter() {}

  /** Tells whether a name, or a relative path with forward slashes, is or lies in clutter. */
  public static boolean includes(String path) {
    for (String part : path.split("/", -1)) {
      if (part.startsWith(".") || NAMES.contains(part.toLowerCase(Locale.ROOT))) {
        return true;
      }
    }
    return false;
  }
}
