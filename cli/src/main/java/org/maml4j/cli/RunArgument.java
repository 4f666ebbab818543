package org.maml4j.cli;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.resolve.RunOptions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The {@code RUN} of a command that reads one run, and the choice among its checkpoints. */
final class RunArgument {
  private RunArgument() {}

  static void declare(CommandSpec spec) {
    declare(spec, "A run's folder, or the start of its signature.");
  }

  private static void declare(CommandSpec spec, String help) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0")
            .paramLabel("RUN")
            .type(String.class)
            .required(true)
            .description(help)
            .build());
    spec.addOption(
        Arguments.spec(RunOptions.RUNS_DIR)
            .defaultValue(RunOptions.RUNS_DIR.defaultText())
            .build());
  }

  static void declareWithCheckpoint(CommandSpec spec) {
    declare(
        spec,
        "A run's folder, the start of its signature, a checkpoint's file, or builtin:omniglot.");
    spec.addOption(
        Arguments.own(
                "--checkpoint", "WHICH", "last (the default), best, previous, step-N or a path.")
            .defaultValue("last")
            .build());
  }

  /** Returns the run's folder, or the file that was named in its place. */
  static Path run(Arguments arguments) {
    String run = arguments.parsed().matchedPositionalValue(0, "");
    Path runsDir = Path.of(arguments.value(RunOptions.RUNS_DIR.name(), RunOptions.RUNS_DIR.kind()));
    return new File(run).isFile() ? Path.of(run) : Experiments.findRun(runsDir, run);
  }

  static String checkpoint(Arguments arguments) {
    return arguments.value(
        "checkpoint",
        Kind.path("WHICH")
            .where(
                "last, best, previous, step-N or the path of a file",
                name ->
                    name.matches(".*[./].*|last|best|previous|step-.*")
                        || Files.exists(Path.of(name))));
  }
}
