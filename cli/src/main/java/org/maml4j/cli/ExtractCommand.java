package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.uses.ProbeImages;
import org.maml4j.tasksets.Split;
import picocli.CommandLine.Model.CommandSpec;

/** {@code extract}: writes a run's features of a split's images, for {@code probe}. */
final class ExtractCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Writes the features and labels of every image of a split, with some held out. Options"
                + " default to the run's own, and override them.");
    RunArgument.declareWithCheckpoint(spec);
    spec.addOption(
        Arguments.own("--split", "NAME", "test (the default), validation or train.")
            .defaultValue("test")
            .build());
    spec.addOption(
        Arguments.own("--out", "DIR", "The folder to write features.safetensors into.")
            .required(true)
            .build());
    spec.addOption(
        Arguments.own(
                "--held-out",
                "X",
                "The share of each class's images to test a probe on. Default: ${DEFAULT-VALUE}.")
            .defaultValue(String.valueOf(ProbeImages.USUAL_SHARE))
            .build());
    spec.addOption(Arguments.own("--seed", "N", "Picks those images. Default: 0.").build());
    Arguments.declareOverrides(spec, overridable().filter(o -> !o.name().equals("seed")));
  }

  private static Stream<Option<?>> overridable() {
    return Options.all().stream().filter(Overrides::ofExtraction);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Path run = RunArgument.run(arguments);
    String split = arguments.value("split", Kind.oneOf(List.of("train", "validation", "test")));
    String out = arguments.value("out", Kind.path("DIR"));
    Path file =
        Experiments.extract(
            run,
            RunArgument.checkpoint(arguments),
            Split.valueOf(split.toUpperCase(Locale.ROOT)),
            arguments.value("held-out", ProbeImages.SHARE),
            Path.of(out),
            arguments.overrides(overridable()),
            listener);
    return new Output(
        "Wrote the features of the %s split to %s".formatted(split, file),
        new TreeMap<>(
            Map.of("dir", run.toString(), "split", split, "out", out, "file", file.toString())));
  }
}
