package org.maml4j.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.Snapshot;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.uses.Probes;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code probe}: trains a linear classifier on frozen features. */
final class ProbeCommand implements Command {
  /** An option of {@code train}, as a probe's user knows it. */
  private record Alias(String option, String help, List<String> aliases) {
    Alias(String option, String help, String... aliases) {
      this(option, help, List.of(aliases));
    }
  }

  private static final List<Alias> ALIASES =
      List.of(
          new Alias("meta-batch-size", "Examples in a step.", "--batch-size"),
          new Alias("meta-lr", "The learning rate at the start.", "--lr"),
          new Alias("momentum", "How much of the last step is kept."),
          new Alias("weight-decay", "Pulls the weights towards 0."),
          new Alias("schedule", "How the rate falls."),
          new Alias("schedule-horizon", "The step at which it stops falling; else the last."),
          new Alias("seed", "Decides the initial weights and the shuffles."));

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Trains or resumes a linear classifier on features, and tests each epoch.");
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0")
            .paramLabel("DIR")
            .type(String.class)
            .required(true)
            .description("What extract wrote, or .npy, .npz or .safetensors files, or one of them.")
            .build());
    spec.addOption(
        Arguments.own("--epochs", "N", "Passes over the examples. Default: ${DEFAULT-VALUE}.")
            .defaultValue(String.valueOf(Probes.USUAL_EPOCHS))
            .build());
    for (Alias part : ALIASES) {
      Option<?> option = Options.named(part.option());
      List<String> names = new ArrayList<>(part.aliases());
      names.add("--" + option.name());
      String usual = Probes.usual(option).map(value -> " Default: " + value + ".").orElse("");
      spec.addOption(
          Arguments.spec(option)
              .names(names.toArray(String[]::new))
              .description(part.help() + usual)
              .build());
    }
    Arguments.declare(spec, Group.COMPUTING, Group.RUN);
  }

  @Override
  public Listener narrator(Display display, Signals signals, UnaryOperator<String> advice) {
    return new ProbeNarrator(display, signals, advice);
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Stream<Option<?>> renamed = ALIASES.stream().map(part -> Options.named(part.option()));
    Stream<Option<?>> others =
        Stream.of(Group.COMPUTING, Group.RUN).flatMap(group -> Options.in(group).stream());
    Config options =
        TrainCommand.resumable(arguments.overrides(Stream.concat(renamed, others)), listener);
    int epochs = arguments.value("epochs", Probes.EPOCHS);
    Path features = Path.of(arguments.parsed().matchedPositionalValue(0, ""));
    Result result = Experiments.probe(features, epochs, options, listener);

    Score last = result.last().test().orElseThrow();
    Snapshot best = result.best().orElseThrow();
    long bestEpoch = best.iteration() * epochs / result.last().iteration();
    Map<String, @Nullable Object> json = TrainCommand.json(result);
    json.put("epochs", epochs);
    json.put("top1", last.accuracy());
    json.put("top5", ProbeNarrator.top5(last));
    json.put("best_epoch", bestEpoch);
    json.put("best_top1", best.test().orElseThrow().accuracy());
    List<String> text =
        List.of(
            "Run %s on %s: %s epochs, in %s"
                .formatted(result.signature(), features, epochs, result.dir()),
            describe("Last", epochs, last),
            describe("Best", bestEpoch, best.test().orElseThrow()));
    return new Output(text, json);
  }

  private static String describe(String which, long epoch, Score score) {
    return "%s weights (epoch %s), %s held-out examples: %s"
        .formatted(which, epoch, score.tasks(), ProbeNarrator.describe(score));
  }
}
