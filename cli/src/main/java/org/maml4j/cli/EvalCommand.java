package org.maml4j.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Evaluated;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.analysis.Conditions;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.Overrides;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.tasksets.Split;
import picocli.CommandLine.Model.CommandSpec;

/** {@code eval}: tests a checkpoint, under other options if asked. */
final class EvalCommand implements Command {
  private static final List<String> SPLITS = List.of("train", "validation", "test");

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Tests a checkpoint after each inner step. Options default to the run's own, and"
                + " override them.");
    RunArgument.declareWithCheckpoint(spec);
    spec.addOption(
        Arguments.own("--split", "NAME", "test (the default), validation or train.")
            .defaultValue("test")
            .build());
    Arguments.declareOverrides(spec, overridable());
  }

  private static Stream<Option<?>> overridable() {
    return Options.all().stream().filter(Overrides::ofEvaluation);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Path run = RunArgument.run(arguments);
    String split = arguments.value("split", Kind.oneOf(SPLITS));
    Evaluated result =
        Experiments.evaluate(
            run,
            RunArgument.checkpoint(arguments),
            part(split),
            arguments.overrides(overridable()),
            listener);
    return new Output(text(result, split), json(result, run, split));
  }

  private static Split part(String split) {
    return Split.valueOf(split.toUpperCase(Locale.ROOT));
  }

  private static List<String> text(Evaluated result, String split) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Run %s (iteration %s), %s %s tasks of %s: %s"
            .formatted(
                result.signature(),
                result.iteration(),
                result.score().tasks(),
                split,
                result.config().toMap().get("dataset"),
                result.score()));
    lines.addAll(Conditions.of(result.score(), result.config(), part(split)));
    List<Score> byStep = result.byStep();
    for (int step = 0; step < byStep.size(); step++) {
      lines.add("  inner step " + step + ": " + byStep.get(step));
    }
    return lines;
  }

  private static Map<String, @Nullable Object> json(Evaluated result, Path run, String split) {
    Config config = result.config();
    Map<String, @Nullable Object> json =
        Results.head(result.signature(), run, config, result.iteration());
    json.put("steps_trained", 0);
    json.put("step_ms", null);
    json.put("split", split);
    for (String name : SPLITS) {
      Optional<Score> score = Optional.of(result.score()).filter(unused -> name.equals(split));
      json.put(name, Results.score(score, config, part(name)));
      json.put(
          name + "_inductive", Results.score(score.flatMap(Score::inductive), config, part(name)));
    }
    json.put(
        "by_step",
        result.byStep().stream().map(s -> Results.score(s, config, part(split))).toList());
    return json;
  }
}
