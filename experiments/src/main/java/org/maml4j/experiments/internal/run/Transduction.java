package org.maml4j.experiments.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.checks.StatisticsCheck;
import org.maml4j.experiments.internal.resolve.HeadOptions;
import org.maml4j.internal.batches.Outcome;

/**
 * Finds out whether a query's answer depends on the other queries, and how to test without that.
 */
final class Transduction {
  private static final String NORM = "norm";

  /** Both passes have one shape, so they round alike or nearly so. */
  private static final double TOLERANCE = 1e-5;

  private Transduction() {}

  /** Tells by the options, or else by a trial with the trainer's current weights. */
  static boolean isIn(Trainer trainer, Task task) {
    return !trainer.spec().method().answering().single()
        && (normalizesByQueries(trainer) || stepsOnQueries(trainer) || showsIn(trainer, task));
  }

  private static boolean normalizesByQueries(Trainer trainer) {
    return "transductive".equals(trainer.config().toMap().get(NORM))
        && !trainer.network().norms().isEmpty();
  }

  private static boolean stepsOnQueries(Trainer trainer) {
    return trainer.spec().method().answering().head().filter(head -> head.steps() > 0).isPresent();
  }

  /** Answers half of the queries twice: beside the other half, and beside copies of the first. */
  private static boolean showsIn(Trainer trainer, Task task) {
    int queries = (int) task.queryX().shape().head();
    if (queries < 2) {
      return false;
    }
    int[] rows = IntStream.range(0, queries).map(i -> i < queries / 2 ? i : 0).toArray();
    Task other =
        Task.of(
            task.supportX(), task.supportY(), task.queryX().rows(rows), task.queryY().rows(rows));
    double[] a = outputs(trainer, task);
    double[] b =
        outputs(trainer, task.classes().isEmpty() ? other : other.withClasses(task.classes()));
    return IntStream.range(0, a.length / queries * (queries / 2))
        .anyMatch(i -> Math.abs(a[i] - b[i]) > TOLERANCE * (1 + Math.abs(a[i])));
  }

  private static double[] outputs(Trainer trainer, Task task) {
    List<Outcome> outcomes = new ArrayList<>();
    trainer.evaluate(unused -> task, 1, false, outcomes::addAll);
    return outcomes.get(0).outputs().toDoubles();
  }

  /** Returns a trainer that tests these weights inductively, which the caller closes. */
  static Trainer without(Trainer trainer, Map<String, PlainArray> weights, Task task) {
    Config config = trainer.config();
    if (normalizesByQueries(trainer)) {
      config = config.with(NORM, "inductive");
    }
    if (stepsOnQueries(trainer)) {
      config = config.with(HeadOptions.STEPS.name(), 0);
    }
    Trainer inductive = loaded(trainer, config, weights);
    boolean keep = false;
    try {
      keep = !showsIn(inductive, task);
    } finally {
      if (!keep) {
        inductive.close();
      }
    }
    Config single =
        config
            .with(HeadOptions.SINGLE.name(), true)
            .without("inner-loop")
            .without("checkpoint-inner-steps");
    return keep ? inductive : loaded(trainer, single, weights);
  }

  private static Trainer loaded(Trainer like, Config config, Map<String, PlainArray> weights) {
    Trainer trainer = like.under(config);
    try {
      StatisticsCheck.require(trainer.spec(), trainer.network());
      trainer.loadForTesting(weights);
      return trainer;
    } catch (RuntimeException e) {
      trainer.close();
      throw e;
    }
  }
}
