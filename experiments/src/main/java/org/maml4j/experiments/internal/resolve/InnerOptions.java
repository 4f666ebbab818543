package org.maml4j.experiments.internal.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.maml4j.Adaptation;
import org.maml4j.algorithms.ExactMaml;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.layers.TaskNorm;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/** The options that say what is done with one task, in training and in testing. */
final class InnerOptions {
  private static final String STEPPING = "an algorithm that trains with inner steps";
  private static final String OPTIMIZING = "an algorithm that takes an inner optimizer";
  private static final List<String> NONE = List.of("none");
  private static final Kind<List<String>> PATTERNS = Kind.text("PATTERN").list("PATTERN");

  static final Choice<MethodSpec> ALGORITHM =
      new Choice<>(
          MethodSpec.class,
          "algorithm",
          "The method",
          Group.INNER_LOOP,
          ExactMaml.SPEC.name(),
          s -> ExactMaml.SPEC);

  private static final Option<Double> FAST_LR =
      Option.of(
              "fast-lr",
              Kind.nonNegative(),
              "The inner learning rate, on the mean loss of the support set.")
          .orElse(0.5)
          .needs(STEPPING, with(Trait.INNER_STEPS))
          .in(Group.INNER_LOOP, Role.SIGNATURE, Mark.PREDICTION);
  private static final Option<Integer> STEPS =
      Option.of("adaptation-steps", Kind.count(0, 100_000), "Inner steps on each task.")
          .orElse(1)
          .needs(STEPPING, with(Trait.INNER_STEPS))
          .in(Group.INNER_LOOP, Role.SIGNATURE, Mark.PREDICTION);
  private static final Option<String> OPTIMIZER =
      Option.of(
              "inner-optimizer",
              Kind.oneOf(List.of("sgd", "adam")),
              "sgd or adam. Meta-gradients flow through its state too.")
          .orElse("sgd")
          .neutral("sgd")
          .needs(OPTIMIZING, with(Trait.INNER_OPTIMIZER))
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<Double> MOMENTUM =
      Option.of(
              "inner-momentum", Kind.fraction(), "The inner SGD's momentum, or Adam's first beta.")
          .orElse("0 for sgd, 0.9 for adam", s -> isAdam(s) ? 0.9 : 0.0)
          .neutral(0.0)
          .needs(OPTIMIZING, with(Trait.INNER_OPTIMIZER))
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<List<String>> ADAPT =
      Option.of(
              "adapt",
              PATTERNS,
              "Adapts only the parameters whose names match, such as 'classifier.*'.")
          .defaultText("all")
          .needs(STEPPING, with(Trait.INNER_STEPS))
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<List<String>> NO_ADAPT =
      Option.of(
              "no-adapt",
              PATTERNS,
              "Does not adapt these, such as '*.normalize.*'. They are still meta-learned. With"
                  + " none, a preset's patterns are lifted.")
          .neutral(NONE)
          .needs(STEPPING, with(Trait.INNER_STEPS))
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<Integer> TEST_STEPS =
      Option.of("test-adaptation-steps", STEPS.kind(), "Inner steps in validation and testing.")
          .orElse(STEPS)
          .needs(
              "an algorithm with inner steps", with(Trait.INNER_STEPS).or(with(Trait.TEST_STEPS)))
          .in(Group.EVALUATION, Role.TESTING, Mark.PREDICTION);
  private static final Option<Double> TEST_FAST_LR =
      Option.of("test-fast-lr", Kind.nonNegative(), "The inner rate in validation and testing.")
          .orElse(FAST_LR)
          .needs(
              "--test-adaptation-steps above 0, at a rate that is not learned",
              s -> s.find(TEST_STEPS).orElse(0) > 0 && !ALGORITHM.has(s, Trait.LEARNED_RATES))
          .in(Group.EVALUATION, Role.TESTING, Mark.PREDICTION);
  private static final Option<Double> LABEL_SMOOTHING =
      Option.of(
              "label-smoothing",
              Kind.fraction(),
              "The share of each query's label that training spreads over all ways. The loss on"
                  + " the support set is never smoothed.")
          .orElse(0.0)
          .neutral(0.0)
          .needs("a data set with classes", s -> s.find(TaskOptions.WAYS).isPresent())
          .in(Group.OUTER_LOOP, Role.SIGNATURE, Mark.TRAINING_ONLY);
  static final Option<String> INNER_LOOP =
      Option.of(
              "inner-loop",
              Kind.oneOf(List.of("auto", "autograd", "fused", "tape")),
              "fused takes MAML's plain steps without a graph; tape runs any algorithm's network on"
                  + " our own kernels; autograd is libtorch alone; auto takes the fastest, by a"
                  + " fixed rule.")
          .orElse("auto")
          .in(Group.COMPUTING, Role.PLAN);
  private static final Option<Boolean> RECOMPUTE =
      Option.of(
              "checkpoint-inner-steps",
              Kind.flag(),
              "Takes each inner step a second time instead of keeping its activations. The gradient"
                  + " is the same, and only each step's weights are kept.")
          .orElse(false)
          .needs(ALGORITHM.oneOf(spec -> spec.has(Trait.PLAIN_STEPS)), with(Trait.PLAIN_STEPS))
          .in(Group.COMPUTING, Role.PLAN);

  static final List<Option<?>> OPTIONS =
      List.of(
          OPTIMIZER,
          MOMENTUM,
          FAST_LR,
          STEPS,
          ADAPT,
          NO_ADAPT,
          TEST_STEPS,
          TEST_FAST_LR,
          LABEL_SMOOTHING,
          INNER_LOOP,
          RECOMPUTE);

  private InnerOptions() {}

  private static Predicate<Settings> with(Trait trait) {
    return settings -> ALGORITHM.has(settings, trait);
  }

  static RunSpec.Method read(Settings s) {
    return new RunSpec.Method(
        ALGORITHM.spec(s),
        inner(s, FAST_LR, STEPS),
        inner(s, TEST_FAST_LR, TEST_STEPS),
        ModelOptions.normalizes(s, "running"),
        s.get(INNER_LOOP),
        HeadOptions.read(s));
  }

  private static InnerSettings inner(
      Settings settings, Option<Double> rate, Option<Integer> steps) {
    List<String> kept =
        new ArrayList<>(
            settings.find(NO_ADAPT).filter(patterns -> !patterns.equals(NONE)).orElse(List.of()));
    boolean taskNorm = ModelOptions.normalizes(settings, ModelOptions.TASK);
    if (taskNorm) {
      kept.add(TaskNorm.PREFIX + "*");
    }
    Adaptation adaptation =
        Adaptation.of(optimizer(settings, settings.find(rate).orElse(0.0)))
            .only(settings.find(ADAPT).orElse(List.of()).toArray(String[]::new))
            .except(kept.toArray(String[]::new));
    return new InnerSettings(
        adaptation,
        settings.find(steps).orElse(0),
        taskNorm || ModelOptions.normalizes(settings, "inductive"),
        settings.find(LABEL_SMOOTHING).orElse(0.0),
        settings.find(RECOMPUTE).orElse(false));
  }

  private static Optimizer optimizer(Settings settings, double rate) {
    double momentum = settings.find(MOMENTUM).orElse(0.0);
    return isAdam(settings)
        ? Adam.of(rate).withBetas(momentum, 0.999)
        : Sgd.of(rate).withMomentum(momentum);
  }

  private static boolean isAdam(Settings settings) {
    return settings.find(OPTIMIZER).filter("adam"::equals).isPresent();
  }
}
