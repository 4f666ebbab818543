package org.maml4j.experiments.internal.options;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.maml4j.InputException;

/** Holds a file's name to what is in the file. A name without an extension promises nothing. */
public final class Extension {
  private static final Pattern LAST = Pattern.compile("(?s).+\\.([a-z][a-z0-9]*)");

  /** Endings that name no format: of drafts, of versions, and the ten signs that mktemp draws. */
  private static final Pattern NO_FORMAT =
      Pattern.compile("te?mp|part|partial|new|bak|best|last|final|v\\d+|[a-z0-9]{10}");

  private Extension() {}

  /** Returns the extension in lower case, without its dot. That of {@code rate-0.1} is none. */
  public static Optional<String> of(Path file) {
    Matcher name = LAST.matcher(String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** Tells whether a file has one of these extensions. */
  public static boolean isAmong(Path file, String... extensions) {
    return of(file).filter(List.of(extensions)::contains).isPresent();
  }

  /** Refuses to write a format under a name that promises another. The usual extension is first. */
  public static void require(String option, Path file, String... extensions) {
    if (of(file).filter(NO_FORMAT.asMatchPredicate().negate()).isPresent()
        && !isAmong(file, extensions)) {
      throw new InputException(
          "--%s is %s, but only the %s format can be written there. End the name in .%s."
              .formatted(option, file, extensions[0], extensions[0]));
    }
  }
}
