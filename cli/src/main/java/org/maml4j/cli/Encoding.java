package org.maml4j.cli;

import java.nio.charset.Charset;
import org.maml4j.InputException;
import org.maml4j.experiments.Listener;

/** Names the locale as the cause when Java loses the accents of a name, as under {@code LANG=C}. */
final class Encoding {
  /** Stands for a byte that Java could not decode. */
  private static final char LOST = 0xFFFD;

  private Encoding() {}

  /** Refuses arguments that were damaged before the program got them. */
  static void requireWhole(String... args) {
    for (String word : args) {
      if (word.indexOf(LOST) >= 0 && !encoding().equals("UTF-8")) {
        throw new InputException("\"" + word + "\" has characters " + causeAndRemedy());
      }
    }
  }

  /** Warns if a result has names that cannot be printed as they are. */
  static void warnOfLoss(String text, Listener listener) {
    if (!Charset.defaultCharset().newEncoder().canEncode(text)
        || (text.indexOf(LOST) >= 0 && !encoding().equals("UTF-8"))) {
      listener.warn("Some names have characters " + causeAndRemedy());
    }
  }

  private static String causeAndRemedy() {
    return "that the locale's encoding, %s, lacks. Set a UTF-8 locale, such as LC_ALL=C.UTF-8."
        .formatted(encoding());
  }

  private static String encoding() {
    return System.getProperty("sun.jnu.encoding", "UTF-8");
  }
}
