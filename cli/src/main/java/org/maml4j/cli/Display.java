package org.maml4j.cli;

/** Standard error: lines that stay, and the progress of the current activity. */
interface Display {
  void line(String text);

  /** Prints a line about the current activity, to which a log adds the time left. */
  default void status(String text) {
    line(text);
  }

  /** Shows progress. The total is negative while it is unknown. */
  void progress(String activity, long done, long total);

  /** Ends the current activity, if there is one. */
  void finish();
}
