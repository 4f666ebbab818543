package org.maml4j.cli;

import org.maml4j.experiments.Listener;
import picocli.CommandLine.Model.CommandSpec;

/** One command: its arguments, and a call on the library. */
interface Command {
  /** A result, for people and for scripts. */
  record Output(String text, Object json) {}

  /** Adds the description and the arguments. */
  void declare(CommandSpec spec);

  Output run(Arguments arguments, Listener listener);

  /** Returns who puts this command's events into words. */
  default Listener narrator(Display display, Signals signals) {
    return new Narrator(display, signals);
  }
}
