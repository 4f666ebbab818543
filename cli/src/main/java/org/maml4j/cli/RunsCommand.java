package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.analysis.Findings;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.RunOptions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * {@code runs}: a table of the runs in a folder. It also finds runs for the commands that take
 * several.
 */
final class RunsCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Lists runs, ranked by validation, with the options that differ.");
    declareFolder(spec);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    return output(Analysis.runs(folder(arguments)));
  }

  static Output output(Findings findings) {
    return new Output(findings.toString().lines().toList(), findings.toMap());
  }

  /** Declares {@code RUN…}, and where the runs and their data are. */
  static void declareRuns(CommandSpec spec) {
    declareNames(spec);
    spec.addOption(
        Arguments.own("--data-dir", "DIR", "Where the data is now, if it has moved.").build());
    spec.addOption(Arguments.spec(OwnOptions.JARS).build());
  }

  /** Declares {@code RUN…}, and where the runs are. */
  static void declareNames(CommandSpec spec) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .paramLabel("RUN")
            .arity("1..*")
            .required(true)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .description("Runs' folders, or the starts of their signatures.")
            .build());
    declareFolder(spec);
  }

  static List<Path> runs(Arguments arguments) {
    List<String> names = arguments.parsed().commandSpec().positionalParameters().get(0).getValue();
    return names.stream().map(name -> Experiments.findRun(folder(arguments), name)).toList();
  }

  /** Returns those of train's options that the command declares and was given. */
  static Config overrides(Arguments arguments) {
    Config config = arguments.overrides(Stream.of(OwnOptions.JARS));
    for (String name : List.of("data-dir", "test-adaptation-steps")) {
      if (arguments.parsed().hasMatchedOption(name)) {
        config = config.with(name, arguments.text(name));
      }
    }
    return config;
  }

  private static void declareFolder(CommandSpec spec) {
    Option<String> option = RunOptions.RUNS_DIR;
    spec.addOption(Arguments.spec(option).defaultValue(option.defaultText()).build());
  }

  private static Path folder(Arguments arguments) {
    return Path.of(arguments.value(RunOptions.RUNS_DIR.name(), RunOptions.RUNS_DIR.kind()));
  }
}
