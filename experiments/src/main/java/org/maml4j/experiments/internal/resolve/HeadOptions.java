package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.heads.Head;
import org.maml4j.experiments.internal.heads.HeadSettings;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Trait;

/** The options with which {@code eval} answers queries otherwise than the run's own method does. */
public final class HeadOptions {
  /** The classifier. */
  public static final Option<String> HEAD =
      Option.of(
              "head",
              Kind.oneOf(Stream.of(Head.values()).map(Head::word).toList()),
              "In eval, tests the body's features under centroid, simpleshot, logistic, ridge, tim"
                  + " or laplacian, in place of the run's method.")
          .needs("a data set with classes", s -> s.find(TaskOptions.WAYS).isPresent())
          .in(Group.EVALUATION, Role.TESTING);

  private static final Option<Double> LAMBDA =
      Option.of(
              "head-lambda",
              Kind.positive().where("from 0.0001 to 10000", x -> x >= 1e-4 && x <= 1e4),
              "Weighs the penalty of logistic and ridge, tim's loss on the support set, or"
                  + " laplacian's neighbours.")
          .orElse("1; 0.1 for tim; 0.7 for laplacian", s -> head(s).orElseThrow().lambda())
          .needs("one of those heads", s -> head(s).filter(h -> h.lambda() > 0).isPresent())
          .in(Group.EVALUATION, Role.TESTING);

  /** The steps of a transductive head. */
  public static final Option<Integer> STEPS =
      Option.of("head-steps", Kind.count(0, 100_000), "The head's steps on the queries.")
          .orElse("1000 for tim; 20 for laplacian", s -> head(s).orElseThrow().steps())
          .needs("--head tim or laplacian", s -> head(s).filter(h -> h.steps() > 0).isPresent())
          .in(Group.EVALUATION, Role.TESTING);

  /** Whether queries come one at a time. */
  public static final Option<Boolean> SINGLE =
      Option.of(
              "single-queries",
              Kind.flag(),
              "In eval, hands the method one query at a time. Give --norm inductive with it.")
          .needs(
              "an algorithm that learns from examples",
              s -> !InnerOptions.ALGORITHM.has(s, Trait.REWARDS))
          .in(Group.EVALUATION, Role.TESTING);

  static final List<Option<?>> OPTIONS = List.of(HEAD, LAMBDA, STEPS, SINGLE);

  private HeadOptions() {}

  private static Optional<Head> head(Settings s) {
    return s.find(HEAD).map(word -> Head.valueOf(word.toUpperCase(Locale.ROOT)));
  }

  static RunSpec.Answering read(Settings s) {
    return new RunSpec.Answering(
        head(s).map(h -> new HeadSettings(h, s.find(LAMBDA).orElse(0.0), s.find(STEPS).orElse(0))),
        s.find(SINGLE).orElse(false),
        s.find(EnvironmentOptions.LATER_RATE).orElse(1.0));
  }

  /** Refuses these options in a run that trains. */
  public static void requireNone(RunSpec run) {
    RunSpec.Answering answering = run.method().answering();
    if (answering.head().isPresent() || answering.single()) {
      throw new InputException(
          "--%s is for a run that is already trained. Leave it out here, and give it to eval."
              .formatted((answering.single() ? SINGLE : HEAD).name()));
    }
  }
}
