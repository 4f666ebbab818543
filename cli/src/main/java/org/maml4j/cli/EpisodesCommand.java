package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.resolve.RunOptions;
import org.maml4j.tasksets.Split;
import picocli.CommandLine.Model.CommandSpec;

/** {@code episodes}: writes tasks as tensors or as a picture. */
final class EpisodesCommand implements Command {
  private static final Kind<String> SPLITS = Kind.oneOf(List.of("train", "validation", "test"));

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage().description("Writes tasks exactly as the network gets them.");
    spec.addOption(
        Arguments.own("--out", "FILE", "A .safetensors file, or a .png sheet.")
            .required(true)
            .build());
    spec.addOption(
        Arguments.own("--split", "NAME", "train (the default), validation or test.")
            .defaultValue("train")
            .build());
    spec.addOption(
        Arguments.own("--count", "N", "Writes the tasks 0 to N - 1. Default: 6.")
            .defaultValue("6")
            .build());
    spec.addOption(Arguments.spec(RunOptions.RUNS_DIR).build());
    Arguments.declareSources(spec);
    Arguments.declare(spec, Group.DATA, Group.TASKS, Group.PLUGINS);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    String split = arguments.value("split", SPLITS);
    int count = arguments.value("count", Kind.count(1));
    String out = arguments.value("out", Kind.path("FILE"));
    String dataset =
        Experiments.episodes(
            arguments.config(Group.DATA, Group.TASKS, Group.PLUGINS),
            Split.valueOf(split.toUpperCase(Locale.ROOT)),
            count,
            Path.of(out),
            listener);
    return new Output(
        "Wrote %s %s tasks of %s to %s".formatted(count, split, dataset, out),
        new TreeMap<>(Map.of("dataset", dataset, "split", split, "count", count, "out", out)));
  }
}
