package org.maml4j.experiments.internal.setup;

import static org.maml4j.experiments.internal.setup.Algorithms.Trait.BODY_ONLY;
import static org.maml4j.experiments.internal.setup.Algorithms.Trait.INNER_OPTIMIZER;
import static org.maml4j.experiments.internal.setup.Algorithms.Trait.LEARNED_RATES;
import static org.maml4j.experiments.internal.setup.Algorithms.Trait.STATISTICS;
import static org.maml4j.experiments.internal.setup.Algorithms.Trait.TESTING_STEPS;
import static org.maml4j.experiments.internal.setup.Algorithms.Trait.TRAINING_STEPS;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.maml4j.Network;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.internal.episodes.BatchAlgorithm;

/** The algorithms by name, and which options each of them heeds. */
final class Algorithms {
  /** An algorithm, and the inner loop that it runs on: {@code fused} or {@code autograd}. */
  record Built(BatchAlgorithm algorithm, String innerLoop) {}

  /**
   * What an algorithm is built for.
   *
   * @param input the shape of one example
   * @param classes those of the training split; none if it will not train
   */
  record Subject(Network network, Shape input, List<Integer> classes) {}

  enum Trait {
    TRAINING_STEPS,
    TESTING_STEPS,
    INNER_OPTIMIZER,
    LEARNED_RATES,
    /** It keeps running statistics. */
    STATISTICS,
    /** It has no use for the network's head, so the ways may change. */
    BODY_ONLY
  }

  private record Entry(Function<Family, Built> factory, Set<Trait> traits) {
    Entry(Function<Family, Built> factory, Trait... traits) {
      this(factory, Set.of(traits));
    }
  }

  static final Table<Entry> TABLE =
      new Table<Entry>()
          .add("maml", optimizing(Family::maml), Map.of())
          .add("fomaml", optimizing(Family::firstOrderMaml), AlgorithmDefaults.FOMAML)
          .add("anil", optimizing(Family::anil), AlgorithmDefaults.ANIL)
          .add(
              "meta-sgd",
              new Entry(Family::metaSgd, TRAINING_STEPS, TESTING_STEPS, LEARNED_RATES),
              AlgorithmDefaults.META_SGD)
          .add(
              "meta-curvature",
              new Entry(Family::metaCurvature, TRAINING_STEPS, TESTING_STEPS),
              AlgorithmDefaults.META_CURVATURE)
          .add(
              "maml++",
              new Entry(
                  Family::mamlPlusPlus, TRAINING_STEPS, TESTING_STEPS, LEARNED_RATES, STATISTICS),
              AlgorithmDefaults.MAML_PLUS_PLUS)
          .add("reptile", optimizing(Family::reptile), AlgorithmDefaults.REPTILE)
          .add(
              "imaml",
              new Entry(Family::implicitMaml, TRAINING_STEPS, TESTING_STEPS),
              AlgorithmDefaults.IMAML)
          .add(
              "protonet",
              new Entry(Family::protoNet, BODY_ONLY, STATISTICS),
              AlgorithmDefaults.PROTONET)
          .add(
              "pretrain",
              new Entry(Family::pretrain, BODY_ONLY, STATISTICS, TESTING_STEPS),
              AlgorithmDefaults.PRETRAIN)
          .add(Probes.ALGORITHM, new Entry(Family::probe), Probes.DEFAULTS)
          .extendedBy(
              Plugins.as(
                  AlgorithmPlugin.class,
                  plugin -> optimizing(family -> family.plugin(plugin)),
                  Map.of()));

  static final Option<String> ALGORITHM =
      TABLE.option("algorithm", "The method").orElse("maml").in(Group.INNER_LOOP, Role.SIGNATURE);

  private Algorithms() {}

  private static Entry optimizing(Function<Family, Built> factory) {
    return new Entry(factory, TRAINING_STEPS, TESTING_STEPS, INNER_OPTIMIZER);
  }

  static boolean is(Settings settings, String name) {
    return settings.get(ALGORITHM).equals(name);
  }

  static boolean has(Settings settings, Trait trait) {
    return TABLE.get(settings, ALGORITHM).traits().contains(trait);
  }

  static Built build(Settings settings, Subject subject) {
    return TABLE.get(settings, ALGORITHM).factory().apply(new Family(settings, subject));
  }
}
