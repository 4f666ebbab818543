package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Metric;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.scores.Baselines;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.scores.Mistakes;
import org.maml4j.experiments.internal.store.StoredEncoding;
import org.maml4j.experiments.internal.store.StoredEvaluation;
import org.maml4j.experiments.internal.store.Versions;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** The fixed tasks of a split that a trainer's weights are judged on. */
final class Evaluation {

  private final Trainer trainer;
  private final Tasksets data;
  private final Split split;
  private final SplitTasks tasks;
  private final int count;
  private final Map<String, Metric> metrics;

  Evaluation(Trainer trainer, Tasksets data, Split split, int count, Map<String, Metric> metrics) {
    this.trainer = trainer;
    this.data = data;
    this.split = split;
    this.tasks = new SplitTasks(data, split);
    this.count = count;
    this.metrics = metrics;
  }

  /** Returns what can differ between two validations of one run, and makes them incomparable. */
  JsonNode criteria() {
    Map<String, Object> criteria = options(role -> role == Role.TESTING);
    criteria.put("tasks", count);
    return Json.tree(criteria);
  }

  private Map<String, Object> options(Predicate<Role> roles) {
    return Options.pick(
        trainer.config().toMap(), option -> !option.is(Mark.UNSCORED) && roles.test(option.role()));
  }

  /** Judges the trainer's current weights, as a part of the step that led to them. */
  Means score(long iteration, Listener listener) {
    Tally tally = new Tally(metrics);
    evaluate(trainer, false, iteration, listener, steps -> tally.add(steps.get(0)));
    return checked(tally.score(), iteration, listener);
  }

  /** Runs one task, so that a network that cannot be tested is refused before it is trained. */
  void rehearse() {
    trainer.evaluate(tasks, 1, false, unused -> {});
  }

  /** Tells whether, at the trainer's current weights, a query's answer depends on the others. */
  boolean isTransductive() {
    return Transduction.isIn(trainer, tasks.apply(0));
  }

  private void evaluate(
      Trainer by,
      boolean everyStep,
      long iteration,
      Listener listener,
      Consumer<List<Outcome>> sink) {
    Runnable stopIfAsked =
        () -> {
          if (Journal.isStopped(listener)) {
            throw new StoppedException("Stopped while testing iteration " + iteration + ".");
          }
        };
    stopIfAsked.run();
    by.evaluate(
        tasks,
        count,
        everyStep,
        steps -> {
          stopIfAsked.run();
          sink.accept(steps);
        });
  }

  /**
   * Judges some weights after each inner step, or reads what the same request gave before. The
   * trainer may be left with those weights.
   *
   * @param whole whether to add the inductive score, the baselines and the mistakes
   * @param store the folder of evaluations, if there is one
   */
  JsonNode scores(
      long iteration,
      Map<String, PlainArray> weights,
      boolean whole,
      @Nullable Path store,
      Listener listener) {
    Map<String, Object> request = new LinkedHashMap<>();
    request.put("format", 1);
    request.put("split", name());
    request.put("tasks", count);
    request.put("iteration", iteration);
    request.put("weights", ContentHash.ofWeights(weights));
    request.put("data", data.fingerprint());
    StoredEncoding encoding = StoredEncoding.of(data);
    if (encoding.exists()) {
      request.put("encoding", new Fingerprint().add(encoding.json()).hex());
    }
    if (!trainer.spec().code().isEmpty()) {
      request.put(Run.CODE, trainer.spec().code());
    }
    request.put("maml4j", Versions.current().get("maml4j"));
    request.put("metrics", new TreeSet<>(metrics.keySet()));
    request.put("options", options(role -> role != Role.ENVIRONMENT && role != Role.LENGTH));
    StoredEvaluation stored = store == null ? null : new StoredEvaluation(store, request);
    // A metric of the caller's is known only by its name, and its code may have changed.
    JsonNode known = stored != null && metrics.isEmpty() ? stored.trusted().orElse(null) : null;
    if (known != null && (!whole || known.has(Means.BASELINES))) {
      checked(new Means(known.path("score")), iteration, listener);
      return known;
    }
    trainer.loadForTesting(weights);
    request.putAll(measure(iteration, whole, listener));
    if (whole) {
      boolean transductive = isTransductive();
      request.put(Means.TRANSDUCTIVE, transductive);
      if (transductive) {
        inductive(iteration, weights, listener).ifPresent(it -> request.put(Means.INDUCTIVE, it));
      }
    }
    ObjectNode scores = (ObjectNode) Json.tree(request);
    checked(new Means(scores.path("score")), iteration, listener);
    if (stored != null) {
      stored.replace(scores, listener::warn);
    }
    return scores;
  }

  private Optional<JsonNode> inductive(
      long iteration, Map<String, PlainArray> weights, Listener listener) {
    Tally tally = new Tally(metrics);
    try (Trainer alone = Transduction.without(trainer, weights, tasks.apply(0))) {
      evaluate(
          alone,
          false,
          iteration,
          listener,
          steps -> {
            tally.add(steps.get(0));
            listener.update("Testing inductively", tally.tasks(), count);
          });
      ObjectNode json = Json.object().put("norm", (String) alone.config().toMap().get("norm"));
      return Optional.of(json.set("score", tally.score().json()));
    } catch (InputException e) {
      listener.warn("The result is transductive, and has no inductive figure. " + e.getMessage());
      return Optional.empty();
    }
  }

  private Map<String, Object> measure(long iteration, boolean whole, Listener listener) {
    boolean classes = whole && trainer.config().toMap().containsKey("ways");
    Baselines baselines = new Baselines();
    Mistakes mistakes = new Mistakes(data.classNames());
    // An algorithm may take more steps on some tasks than on others.
    List<Tally> byStep = new ArrayList<>();
    Tally finals = new Tally(metrics);
    ArrayNode accuracies = Json.object().arrayNode();
    ArrayNode losses = Json.object().arrayNode();
    evaluate(
        trainer,
        true,
        iteration,
        listener,
        steps -> {
          for (int step = 0; step < steps.size() - 1; step++) {
            if (step == byStep.size()) {
              byStep.add(new Tally(metrics));
            }
            byStep.get(step).add(steps.get(step));
          }
          Outcome last = steps.get(steps.size() - 1);
          if (classes) {
            Task task = tasks.apply(finals.tasks());
            baselines.add(task);
            mistakes.add(task, last);
          }
          finals.add(last);
          accuracies.add(last.hasLabels() ? Double.valueOf(last.accuracy(1)) : null);
          losses.add(Double.isFinite(last.loss()) ? Double.valueOf(last.loss()) : null);
          listener.update(
              split == Split.VALIDATION ? "Validating" : "Testing", losses.size(), count);
        });
    byStep.add(finals);
    List<JsonNode> scores = byStep.stream().map(tally -> tally.score().json()).toList();
    Map<String, Object> measured =
        new TreeMap<>(
            Map.of(
                "score", scores.get(scores.size() - 1),
                "by_step", scores,
                "accuracies", accuracies,
                "losses", losses));
    if (whole) {
      measured.put(Means.BASELINES, baselines.toJson());
      measured.putAll(mistakes.toJson());
    }
    return measured;
  }

  private Means checked(Means score, long iteration, Listener listener) {
    long nonFinite = score.score().nonFinite();
    if (nonFinite > 0) {
      String fact =
          "At iteration %s, the loss is not finite on %s of %s %s tasks"
              .formatted(iteration, nonFinite, count, name());
      String remedy = "Lower --test-fast-lr, --fast-lr or --meta-lr, or take fewer inner steps.";
      if (nonFinite == count) {
        throw new DivergedException(fact + ". " + remedy);
      }
      listener.warn(fact + ", which the mean loss leaves out. " + remedy);
    }
    return score;
  }

  private String name() {
    return split.name().toLowerCase(Locale.ROOT);
  }
}
