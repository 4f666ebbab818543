package org.maml4j.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.Snapshot;
import org.maml4j.experiments.internal.analysis.Conditions;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.RunOptions;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;
import picocli.CommandLine.Model.CommandSpec;

/** {@code train}: meta-trains, then tests on unseen classes. */
final class TrainCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Meta-trains or resumes, then tests the last and the best weights on unseen classes.");
    Arguments.declareSources(spec);
    Arguments.declare(spec, Group.values());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Config config = config(arguments, listener);
    noteRunElsewhere(arguments.parsed().matchedOptionValue("--from", ""), config, listener);
    Result result = Experiments.train(config, listener);
    return new Output(text(result), json(result));
  }

  /** Returns the options to train with. */
  private static Config config(Arguments arguments, Listener listener) {
    Config config = arguments.config(Group.values());
    arguments.sources().warn(config, listener);
    return resumable(config, listener);
  }

  /** {@code --from} takes only options, which surprises whoever meant to continue a moved run. */
  private static void noteRunElsewhere(String from, Config config, Listener listener) {
    if (!new File(from).isDirectory()) {
      return;
    }
    RunFolder run = new RunFolder(Path.of(from));
    if (!run.exists()
        || Stream.of(RunOptions.RUNS_DIR, RunOptions.FRESH)
            .anyMatch(option -> config.toMap().containsKey(option.name()))) {
      return;
    }
    Predicate<Option<?>> signed = option -> option.role() == Role.SIGNATURE;
    Path runsDir = Path.of(RunOptions.RUNS_DIR.defaultText());
    if (!RunFolder.of(runsDir, run.signature()).exists()
        && Options.pick(OwnOptions.completed(run.options()), signed)
            .equals(Options.pick(config.resolved().toMap(), signed))) {
      listener.warn(
          "This starts from the beginning in %s, as --from takes only options. To continue %s, add --runs-dir %s."
              .formatted(runsDir, from, run.dir().resolve("..").normalize().toAbsolutePath()));
    }
  }

  /** A job that is requeued must not lose what it has saved. */
  static Config resumable(Config config, Listener listener) {
    String fresh = RunOptions.FRESH.name();
    if (Boolean.TRUE.equals(config.toMap().get(fresh)) && Signals.isRequeued()) {
      listener.warn("SLURM has restarted this job, so it resumes in spite of --fresh.");
      return config.without(fresh);
    }
    return config;
  }

  private static List<String> text(Result result) {
    Object dataset = result.config().toMap().get("dataset");
    List<String> lines = new ArrayList<>();
    lines.add(
        "Run %s on %s: %s iterations, in %s"
            .formatted(result.signature(), dataset, result.last().iteration(), result.dir()));
    lines.addAll(describe("Last", result.last(), result.config()));
    result.best().ifPresent(best -> lines.addAll(describe("Best", best, result.config())));
    return lines;
  }

  private static List<String> describe(String which, Snapshot weights, Config config) {
    Score score = weights.test().or(weights::validation).orElse(null);
    if (score == null) {
      return List.of();
    }
    Split split = weights.test().isPresent() ? Split.TEST : Split.VALIDATION;
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s weights (iteration %s), %s %s tasks of %s: %s"
            .formatted(
                which,
                weights.iteration(),
                score.tasks(),
                split.name().toLowerCase(Locale.ROOT),
                config.toMap().get("dataset"),
                score));
    List<String> conditions = Conditions.of(score, config, split);
    // The tasks are those of the last weights, so only the inductive figure is news.
    lines.addAll(
        which.equals("Last")
            ? conditions
            : conditions.subList(1, score.inductive().isPresent() ? 2 : 1));
    return lines;
  }

  static Map<String, @Nullable Object> json(Result result) {
    Map<String, @Nullable Object> json =
        Results.head(result.signature(), result.dir(), result.config(), result.last().iteration());
    json.put("steps_trained", result.stepsTrained());
    json.put("step_ms", result.stepsTrained() > 0 ? result.stepMillis() : null);
    json.putAll(Results.scores(result));
    return json;
  }
}
