package org.maml4j.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.setup.RunOptions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code export}: writes a run's weights for PyTorch. */
final class ExportCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Writes a run's weights with the keys of learn2learn's state_dict.");
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0")
            .paramLabel("RUN")
            .type(String.class)
            .required(true)
            .description("A run's folder, or the start of its signature.")
            .build());
    spec.addOption(
        Arguments.own("--out", "FILE", "The safetensors file to write.").required(true).build());
    spec.addOption(
        Arguments.own("--checkpoint", "WHICH", "last (the default), best or a checkpoint's path.")
            .defaultValue("last")
            .build());
    spec.addOption(
        Arguments.spec(RunOptions.RUNS_DIR)
            .defaultValue(RunOptions.RUNS_DIR.defaultText())
            .build());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Path runsDir = Path.of(arguments.value(RunOptions.RUNS_DIR.name(), RunOptions.RUNS_DIR.kind()));
    Path dir = Experiments.findRun(runsDir, arguments.parsed().matchedPositionalValue(0, ""));
    String out = arguments.value("out", Kind.path("FILE"));
    long iteration =
        Experiments.export(dir, arguments.value("checkpoint", Kind.path("WHICH")), Path.of(out));
    return new Output(
        "Wrote the weights of iteration %s to %s".formatted(iteration, out),
        new TreeMap<>(Map.of("dir", dir.toString(), "iteration", iteration, "out", out)));
  }
}
