package org.maml4j.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.Snapshot;
import org.maml4j.experiments.internal.options.Group;
import picocli.CommandLine.Model.CommandSpec;

/** {@code train}: meta-trains, then tests on unseen classes. */
final class TrainCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Meta-trains, then tests the last and the best weights on unseen classes.");
    Arguments.declare(spec, Group.values());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Result result = Experiments.train(arguments.config(Group.values()), listener);
    return new Output(text(result), json(result));
  }

  private static String text(Result result) {
    Object dataset = result.config().toMap().get("dataset");
    List<String> lines = new ArrayList<>();
    lines.add(
        "Run %s on %s: %s iterations, in %s"
            .formatted(result.signature(), dataset, result.last().iteration(), result.dir()));
    describe("Last", result.last(), dataset).ifPresent(lines::add);
    result.best().flatMap(best -> describe("Best", best, dataset)).ifPresent(lines::add);
    return String.join(System.lineSeparator(), lines);
  }

  private static Optional<String> describe(
      String which, Snapshot weights, @Nullable Object dataset) {
    String split = weights.test().isPresent() ? "test" : "validation";
    return weights
        .test()
        .or(weights::validation)
        .map(
            score ->
                "%s weights (iteration %s), %s %s tasks of %s: %s"
                    .formatted(which, weights.iteration(), score.tasks(), split, dataset, score));
  }

  private static Map<String, @Nullable Object> json(Result result) {
    Map<String, Object> options = result.config().toMap();
    // Without batch norm the two modes are the same, and the default names both.
    Object norm = options.getOrDefault("norm", "transductive");
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("run", result.signature());
    json.put("dir", result.dir().toString());
    json.put("dataset", options.get("dataset"));
    json.put("iterations", result.last().iteration());
    json.put("inner_loop", options.get("inner-loop"));
    json.put("steps_trained", result.stepsTrained());
    json.put("step_ms", number(result.stepMillis()));
    json.putAll(scores(result.last(), norm));
    json.put("best", result.best().map(best -> best(best, norm)).orElse(null));
    return json;
  }

  private static Map<String, @Nullable Object> best(Snapshot weights, Object norm) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("iteration", weights.iteration());
    json.putAll(scores(weights, norm));
    return json;
  }

  private static Map<String, @Nullable Object> scores(Snapshot weights, Object norm) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("validation", weights.validation().map(score -> score(score, norm)).orElse(null));
    json.put("test", weights.test().map(score -> score(score, norm)).orElse(null));
    return json;
  }

  private static Map<String, @Nullable Object> score(Score score, Object norm) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("accuracy", number(score.accuracy()));
    json.put("ci95", number(score.ci95()));
    json.put("loss", number(score.loss()));
    json.put("loss_ci95", number(score.lossCi95()));
    json.put("tasks", score.tasks());
    json.put("non_finite", score.nonFinite());
    json.put("norm", norm);
    return json;
  }

  private static @Nullable Double number(double value) {
    return Double.isFinite(value) ? value : null;
  }
}
