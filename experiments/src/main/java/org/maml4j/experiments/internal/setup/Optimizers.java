package org.maml4j.experiments.internal.setup;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/** The outer optimizers by name, and their options. */
final class Optimizers {
  private static final String ADAM = "--optimizer adam or adamw";

  static final Table<Function<Settings, Optimizer>> TABLE =
      new Table<Function<Settings, Optimizer>>()
          .add("adam", s -> adam(s).withWeightDecay(decay(s)), Map.of())
          .add(
              "adamw",
              s -> adam(s).withDecoupledWeightDecay(decay(s)),
              Map.of("weight-decay", 0.01))
          .add("sgd", Optimizers::sgd, Map.of());

  private static final Option<Double> META_LR =
      Option.of("meta-lr", Kind.nonNegative(), "The outer learning rate.")
          .orElse(0.003)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<String> OPTIMIZER =
      TABLE
          .option("optimizer", "The outer optimizer, by PyTorch's formulas")
          .orElse("adam")
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> MOMENTUM =
      Option.of("momentum", Kind.fraction(), "How much of the last step is kept.")
          .orElse(0.0)
          .needs("--optimizer sgd", Optimizers::isSgd)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<List<Double>> BETAS =
      Option.of(
              "betas",
              Kind.fraction()
                  .list("X")
                  .where(
                      "two numbers that are at least 0 and below 1, such as 0.9,0.999",
                      b -> b.size() == 2),
              "How slowly the means of the gradient and of its square forget.")
          .orElse("0.9,0.999", s -> List.of(0.9, 0.999))
          .needs(ADAM, s -> !isSgd(s))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> EPSILON =
      Option.of("epsilon", Kind.positive(), "Added to the denominator.")
          .orElse("1e-8", s -> 1e-8)
          .needs(ADAM, s -> !isSgd(s))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> WEIGHT_DECAY =
      Option.of(
              "weight-decay",
              Kind.nonNegative(),
              "Pulls the weights towards 0; adamw does so apart from the gradient.")
          .orElse(0.0)
          .neutral(0.0)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);

  private static final Option<Double> CLIP_VALUE =
      Option.of(
              "clip-value",
              Kind.nonNegative(),
              "Limits each element of the mean meta-gradient to this size; 0 for no limit.")
          .orElse(0.0)
          .neutral(0.0)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> CLIP_NORM =
      Option.of(
              "clip-norm",
              Kind.nonNegative(),
              "Then scales the meta-gradient down to this Euclidean norm; 0 for no limit.")
          .orElse(0.0)
          .neutral(0.0)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS =
      Stream.concat(
              Stream.of(
                  OPTIMIZER,
                  META_LR,
                  MOMENTUM,
                  BETAS,
                  EPSILON,
                  WEIGHT_DECAY,
                  CLIP_VALUE,
                  CLIP_NORM),
              Schedules.OPTIONS.stream())
          .toList();

  private Optimizers() {}

  static Optimizer build(Settings settings) {
    return TABLE.get(settings, OPTIMIZER).apply(settings);
  }

  /** Returns the outer rate of the step that follows this many others. */
  static double rate(Settings settings, long iteration) {
    return Schedules.rate(settings, settings.get(META_LR), iteration);
  }

  static Clipping clipping(Settings settings) {
    return new Clipping(settings.get(CLIP_VALUE), settings.get(CLIP_NORM));
  }

  private static Adam adam(Settings settings) {
    List<Double> betas = settings.get(BETAS);
    return Adam.of(settings.get(META_LR))
        .withBetas(betas.get(0), betas.get(1))
        .withEpsilon(settings.get(EPSILON));
  }

  private static Sgd sgd(Settings settings) {
    return Sgd.of(settings.get(META_LR))
        .withMomentum(settings.get(MOMENTUM))
        .withWeightDecay(decay(settings));
  }

  private static double decay(Settings settings) {
    return settings.get(WEIGHT_DECAY);
  }

  static boolean isSgd(Settings settings) {
    return settings.get(OPTIMIZER).equals("sgd");
  }
}
