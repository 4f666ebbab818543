package org.maml4j.experiments.internal.setup;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.Adaptation;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.internal.algorithms.Algorithm;
import org.maml4j.internal.algorithms.AutogradLoop;
import org.maml4j.internal.algorithms.MamlAlgorithm;
import org.maml4j.internal.algorithms.Protocol;
import org.maml4j.internal.fused.FusedLoop;

/** The algorithms by name, and the options of the inner loop. */
final class Algorithms {
  /** An algorithm, and the inner loop that it runs on: {@code fused} or {@code autograd}. */
  record Built(Algorithm algorithm, String innerLoop) {}

  private interface Factory {
    Built build(Settings settings, Network network);
  }

  private static final Kind<List<String>> PATTERNS = Kind.text("PATTERN").list("PATTERN");

  static final Table<Factory> TABLE =
      new Table<Factory>()
          .add("maml", (settings, network) -> maml(settings, network, true), Map.of())
          .add("fomaml", (settings, network) -> maml(settings, network, false), Map.of());

  static final Option<String> ALGORITHM =
      TABLE.option("algorithm", "The method").orElse("maml").in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<Double> FAST_LR =
      Option.of(
              "fast-lr",
              Kind.nonNegative(),
              "The inner learning rate, on the mean loss of the support set.")
          .orElse(0.5)
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<Integer> STEPS =
      Option.of("adaptation-steps", Kind.count(0, 100_000), "Inner steps on each task.")
          .orElse(1)
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<List<String>> ADAPT =
      Option.of(
              "adapt",
              PATTERNS,
              "Adapts only the parameters whose names match, such as 'classifier.*'.")
          .defaultText("all")
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<List<String>> NO_ADAPT =
      Option.of(
              "no-adapt",
              PATTERNS,
              "Does not adapt these, such as '*.normalize.*'. They are still meta-learned.")
          .in(Group.INNER_LOOP, Role.SIGNATURE);
  private static final Option<Integer> TEST_STEPS =
      Option.of("test-adaptation-steps", STEPS.kind(), "Inner steps in validation and testing.")
          .orElse(STEPS)
          .in(Group.EVALUATION, Role.TESTING);
  private static final Option<Double> TEST_FAST_LR =
      Option.of("test-fast-lr", Kind.nonNegative(), "The inner rate in validation and testing.")
          .orElse(FAST_LR)
          .needs("--test-adaptation-steps above 0", s -> s.get(TEST_STEPS) > 0)
          .in(Group.EVALUATION, Role.TESTING);
  private static final Option<Double> LABEL_SMOOTHING =
      Option.of(
              "label-smoothing",
              Kind.fraction(),
              "The share of each query's label that training spreads over all ways. The inner loss"
                  + " is never smoothed.")
          .orElse(0.0)
          .neutral(0.0)
          .needs("a data set with classes", s -> s.find(DataSets.WAYS).isPresent())
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  static final Option<String> INNER_LOOP =
      Option.of(
              "inner-loop",
              Kind.oneOf(List.of("auto", "autograd", "fused")),
              "autograd runs any network; fused is tuned for built-in layers; auto takes the"
                  + " faster, by a fixed rule.")
          .orElse("auto")
          .in(Group.COMPUTING, Role.PLAN);

  private static final Option<Boolean> RECOMPUTE =
      Option.of(
              "checkpoint-inner-steps",
              Kind.flag(),
              "Takes each inner step a second time instead of keeping its activations. The gradient"
                  + " is the same, and only each step's weights are kept.")
          .orElse(false)
          .in(Group.COMPUTING, Role.PLAN);

  static final List<Option<?>> OPTIONS =
      List.of(
          FAST_LR,
          STEPS,
          ADAPT,
          NO_ADAPT,
          TEST_STEPS,
          TEST_FAST_LR,
          LABEL_SMOOTHING,
          INNER_LOOP,
          RECOMPUTE);

  private Algorithms() {}

  static Built build(Settings settings, Network network) {
    return TABLE.get(settings.get(ALGORITHM)).build(settings, network);
  }

  private static Built maml(Settings settings, Network network, boolean secondOrder) {
    Protocol training = protocol(settings, FAST_LR, STEPS, secondOrder);
    Protocol testing = protocol(settings, TEST_FAST_LR, TEST_STEPS, secondOrder);
    if (training.adaptation().adapted(network, network.init(0).keySet()).isEmpty()) {
      throw new InputException(
          "--adapt and --no-adapt leave no parameter to adapt. Change the patterns, or use"
              + " --adaptation-steps 0.");
    }
    return isFused(settings.get(INNER_LOOP), network, training)
        ? new Built(new MamlAlgorithm(network, FusedLoop.of(network), training, testing), "fused")
        : new Built(
            new MamlAlgorithm(network, new AutogradLoop(network), training, testing), "autograd");
  }

  private static Protocol protocol(
      Settings settings, Option<Double> rate, Option<Integer> steps, boolean secondOrder) {
    Adaptation adaptation =
        Adaptation.of(settings.find(rate).orElse(0.0))
            .only(settings.find(ADAPT).orElse(List.of()).toArray(String[]::new))
            .except(settings.find(NO_ADAPT).orElse(List.of()).toArray(String[]::new));
    boolean inductive = settings.find(Networks.NORM).filter("inductive"::equals).isPresent();
    return new Protocol(
        secondOrder ? adaptation : adaptation.firstOrder(),
        settings.get(steps),
        inductive,
        settings.find(LABEL_SMOOTHING).orElse(0.0),
        settings.get(RECOMPUTE));
  }

  private static boolean isFused(String wish, Network network, Protocol protocol) {
    if (!wish.equals("fused")) {
      return wish.equals("auto") && FusedLoop.isFaster(network, protocol);
    }
    Optional<String> obstacle = FusedLoop.obstacle(network, protocol);
    if (obstacle.isPresent()) {
      throw new InputException(
          "--inner-loop fused cannot run this: " + obstacle.get() + ". Use auto or autograd.");
    }
    return true;
  }
}
