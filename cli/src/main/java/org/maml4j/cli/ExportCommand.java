package org.maml4j.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import picocli.CommandLine.Model.CommandSpec;

/** {@code export}: writes a run's weights for PyTorch. */
final class ExportCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Writes a run's weights with the keys of PyTorch's state_dict.");
    RunArgument.declareWithCheckpoint(spec);
    spec.addOption(
        Arguments.own(
                "--out", "FILE", "The file to write: .safetensors, or .pt as torch.save does.")
            .required(true)
            .build());
    Arguments.declareOverrides(spec, Stream.of(OwnOptions.JARS));
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Path dir = RunArgument.run(arguments);
    String out = arguments.value("out", Kind.path("FILE"));
    long iteration =
        Experiments.export(
            dir,
            RunArgument.checkpoint(arguments),
            Path.of(out),
            arguments.overrides(Stream.of(OwnOptions.JARS)),
            listener);
    return new Output(
        "Wrote the weights of iteration %s to %s".formatted(iteration, out),
        new TreeMap<>(Map.of("dir", dir.toString(), "iteration", iteration, "out", out)));
  }
}
