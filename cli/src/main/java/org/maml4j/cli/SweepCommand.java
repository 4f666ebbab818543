package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.analysis.Grid;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sweep}: trains a grid of runs, and ranks them. */
final class SweepCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Trains or resumes a grid of runs, and ranks them by validation.");
    spec.addOption(
        Arguments.own(
                "--grid",
                "NAME=A,B",
                "An option and its values; repeat it for more options. A list goes in brackets, as"
                    + " in 'betas=[0.9,0.999],[0.5,0.9]', and [] leaves the option unset.")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .required(true)
            .build());
    spec.addOption(Arguments.own("--csv", "FILE", "Also writes the table to this file.").build());
    Arguments.declareSources(spec);
    Arguments.declare(spec, Group.values());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Config base = TrainCommand.config(arguments, listener);
    Map<String, List<Object>> grid =
        Grid.parse(arguments.parsed().matchedOptionValue("grid", List.<String>of()));
    return RunsCommand.output(
        arguments.parsed().hasMatchedOption("csv")
            ? Analysis.sweep(
                base, grid, Path.of(arguments.value("csv", Kind.path("FILE"))), listener)
            : Analysis.sweep(base, grid, listener));
  }
}
