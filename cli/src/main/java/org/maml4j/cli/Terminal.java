package org.maml4j.cli;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds out whether a person is watching. */
final class Terminal {
  private Terminal() {}

  /**
   * Java's console speaks only of standard input and output, so a shell is asked where there is
   * one.
   */
  static boolean isStandardError() {
    if ("dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    if (!Files.isExecutable(Path.of("/bin/sh"))) {
      return isStandardOutput();
    }
    try {
      ProcessBuilder test = new ProcessBuilder("/bin/sh", "-c", "test -t 2");
      return test.redirectError(ProcessBuilder.Redirect.INHERIT).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** From Java 22, there may be a console even when the streams are redirected. */
  @SuppressWarnings("SystemConsoleNull")
  static boolean isStandardOutput() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }
}
