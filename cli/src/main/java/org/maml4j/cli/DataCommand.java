package org.maml4j.cli;

import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.analysis.Findings;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.resolve.RunOptions;
import picocli.CommandLine.Model.CommandSpec;

/** {@code data}: lists a data set, and looks for images that its splits share. */
final class DataCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Finds and checks a data set, and prints its classes, examples and splits.");
    spec.addOption(Arguments.spec(RunOptions.RUNS_DIR).build());
    Arguments.declareSources(spec);
    Arguments.declare(spec, Group.DATA, Group.PLUGINS);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Findings census = Analysis.data(arguments.config(Group.DATA, Group.PLUGINS), listener);
    Encoding.warnOfLoss(census.toString(), listener);
    return RunsCommand.output(census);
  }
}
