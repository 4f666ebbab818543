package org.maml4j.cli;

import java.util.List;
import java.util.function.UnaryOperator;
import org.maml4j.experiments.Listener;
import picocli.CommandLine.Model.CommandSpec;

/** One command: its arguments, and a call on the library. */
interface Command {
  /** A result, for people and for scripts. */
  record Output(List<String> lines, Object json) {
    Output(String line, Object json) {
      this(List.of(line), json);
    }
  }

  /** Adds the description and the arguments. */
  void declare(CommandSpec spec);

  Output run(Arguments arguments, Listener listener);

  /** Returns who puts this command's events into words. */
  default Listener narrator(Display display, Signals signals, UnaryOperator<String> advice) {
    return new Narrator(display, signals, advice);
  }
}
