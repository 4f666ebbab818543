package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.options.Kind;
import picocli.CommandLine.Model.CommandSpec;

/** {@code report}: one HTML page about some runs. */
final class ReportCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Writes one HTML page with curves, mistakes, a sample task and the config.");
    RunsCommand.declareRuns(spec);
    spec.addOption(
        Arguments.own("--out", "FILE", "The .html file to write.").required(true).build());
    spec.addOption(
        Arguments.own(
                "--test-adaptation-steps", "N", "Inner steps to show. Default: each run's own.")
            .build());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    List<Path> runs = RunsCommand.runs(arguments);
    String out = arguments.value("out", Kind.path("FILE"));
    Analysis.report(runs, Path.of(out), RunsCommand.overrides(arguments), listener);
    return new Output(
        "Wrote the report to " + out,
        new TreeMap<>(
            Map.of("dirs", runs.stream().map(Path::toString).distinct().toList(), "out", out)));
  }
}
