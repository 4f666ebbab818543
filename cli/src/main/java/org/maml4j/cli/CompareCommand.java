package org.maml4j.cli;

import java.util.List;
import java.util.Locale;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.tasksets.Split;
import picocli.CommandLine.Model.CommandSpec;

/** {@code compare}: differences between runs, or between groups of seeds. */
final class CompareCommand implements Command {
  private static final Kind<String> SPLITS = Kind.oneOf(List.of("validation", "test"));

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Groups runs by all but the seed, and gives each group's difference from the first.");
    RunsCommand.declareRuns(spec);
    spec.addOption(
        Arguments.own("--split", "NAME", "test (the default) or validation.")
            .defaultValue("test")
            .build());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Split split = Split.valueOf(arguments.value("split", SPLITS).toUpperCase(Locale.ROOT));
    return RunsCommand.output(
        Analysis.compare(
            RunsCommand.runs(arguments), split, RunsCommand.overrides(arguments), listener));
  }
}
