package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Kind;
import picocli.CommandLine.Model.CommandSpec;

/** {@code average}: writes the mean of a run's latest kept checkpoints. */
final class AverageCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage().description("Writes the mean of the checkpoints that --keep-every kept.");
    RunArgument.declare(spec);
    spec.addOption(
        Arguments.own("--last", "N", "Averages the latest N of them.").required(true).build());
    spec.addOption(
        Arguments.own("--out", "FILE", "The checkpoint to write, for eval, export or --init.")
            .required(true)
            .build());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Path dir = RunArgument.run(arguments);
    String out = arguments.value("out", Kind.path("FILE"));
    List<Long> iterations =
        Experiments.average(dir, arguments.value("last", Kind.count(1)), Path.of(out));
    return new Output(
        "Wrote the mean of the iterations %s to %s".formatted(iterations, out),
        new TreeMap<>(Map.of("dir", dir.toString(), "iterations", iterations, "out", out)));
  }
}
