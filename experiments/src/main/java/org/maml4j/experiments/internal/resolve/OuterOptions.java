package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.internal.outer.OptimizerSettings;

/** The options of the outer step. */
final class OuterOptions {
  private static final String ADAM = "--optimizer adam or adamw";

  static final Option<Integer> META_BATCH_SIZE =
      Option.of(
              "meta-batch-size",
              Kind.count(1, 1_000_000),
              "Tasks whose meta-gradients are averaged in one outer step.")
          .orElse(32)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);

  private static final Option<Double> META_LR =
      Option.of("meta-lr", Kind.nonNegative(), "The outer learning rate.")
          .orElse(0.003)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  static final Option<String> OPTIMIZER =
      Option.of(
              "optimizer",
              Kind.oneOf(List.of("adam", "adamw", "sgd")),
              "The outer optimizer, by PyTorch's formulas: adam, adamw, sgd.")
          .orElse("adam")
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> MOMENTUM =
      Option.of("momentum", Kind.fraction(), "How much of the last step is kept.")
          .orElse(0.0)
          .needs("--optimizer sgd", OuterOptions::isSgd)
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
          .orElse("0.0; 0.01 for adamw", s -> s.get(OPTIMIZER).equals("adamw") ? 0.01 : 0.0)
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
              Schedule.OPTIONS.stream())
          .toList();

  private OuterOptions() {}

  static RunSpec.Outer read(Settings s) {
    OptimizerSettings optimizer =
        new OptimizerSettings(
            isSgd(s) ? List.of(s.get(MOMENTUM)) : s.get(BETAS),
            s.find(EPSILON).orElse(0.0),
            s.get(WEIGHT_DECAY),
            s.get(OPTIMIZER).equals("adamw"));
    return new RunSpec.Outer(
        optimizer,
        Schedule.of(s, s.get(META_LR)),
        new Clipping(s.get(CLIP_VALUE), s.get(CLIP_NORM)),
        s.get(META_BATCH_SIZE),
        s.get(TaskOptions.SEED));
  }

  static boolean isSgd(Settings settings) {
    return settings.get(OPTIMIZER).equals("sgd");
  }
}
