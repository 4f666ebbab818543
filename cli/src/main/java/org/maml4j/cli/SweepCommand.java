package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.analysis.Csv;
import org.maml4j.experiments.internal.analysis.Grid;
import org.maml4j.experiments.internal.analysis.Ranking;
import org.maml4j.experiments.internal.analysis.Summary;
import org.maml4j.experiments.internal.analysis.Sweep;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.SweepFile;
import org.maml4j.internal.Printable;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sweep}: trains a grid of runs, and ranks them. */
final class SweepCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Trains or resumes a grid of runs or a --config's methods, and ranks them.");
    spec.addOption(
        Arguments.own(
                "--grid",
                "NAME=A,B",
                "An option and its values; repeat it for more options. A list goes in brackets, as"
                    + " in 'betas=[0.9,0.999],[0.5,0.9]', and [] leaves the option unset.")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .build());
    spec.addOption(Arguments.own("--csv", "FILE", "Also writes the table to this file.").build());
    Arguments.declareSources(spec);
    Arguments.declare(spec, Group.values());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Config typed = arguments.typed(Group.values());
    SweepFile file = arguments.file().map(Sweep::read).orElse(SweepFile.EMPTY);
    Config base = arguments.over(typed, file.options());
    if (!file.grid().isEmpty() || !file.methods().isEmpty()) {
      arguments.sources().expectNoOptions();
    }
    arguments.sources().warn(base, listener);
    Map<String, List<Object>> grid =
        Grid.parse(arguments.parsed().matchedOptionValue("grid", List.<String>of()));
    Optional<Path> csv = arguments.given("csv", Kind.path("FILE")).map(Path::of);
    csv.ifPresent(Csv::requireWritable);
    SweepFile all = file.overriddenBy(typed).with(TrainCommand.resumable(base, listener), grid);
    Ranking ranking = Sweep.plan(all, listener).train(listener);
    csv.ifPresent(ranking::writeCsv);
    Summary summary = ranking.summary();
    return new Output(summary.lines().stream().map(Printable::name).toList(), summary.json());
  }
}
