package org.maml4j.experiments.internal.resolve;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.UnusedOptionException;
import org.maml4j.rl.MamlTrpo;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;

/** {@code --env}, and what does not go together with rewards. */
final class EnvironmentOptions {
  private static final String DATASET = "dataset";

  /** It only brings defaults, so a run is the same when those are given in its place. */
  static final Option<String> ENV =
      Option.of(
              "env",
              Kind.word(),
              "Learns from the rewards of an environment: %s, or a plugin's. It is the run's data set, and --shots and --queries count rollouts."
                  .formatted(builtIn()))
          .refinedBy(EnvironmentOptions::alone)
          .brings(
              (name, settings) ->
                  (option, earlier) ->
                      Optional.ofNullable(
                          Map.of(DATASET, name, "algorithm", MamlTrpo.SPEC.name()).get(option)))
          .in(Group.DATA, Role.ENVIRONMENT);

  static final Option<Double> LATER_RATE =
      Option.of(
              "later-rate",
              Kind.nonNegative(),
              "The share of the inner rate that test steps beyond the trained ones take.")
          .orElse(0.5)
          .needs(
              "an algorithm that learns from rewards",
              s -> InnerOptions.ALGORITHM.has(s, Trait.REWARDS))
          .in(Group.EVALUATION, Role.TESTING);

  private EnvironmentOptions() {}

  static String builtIn() {
    return Catalog.all(DataSpec.class).stream()
        .filter(spec -> spec.has(Trait.ENVIRONMENT))
        .map(Spec::name)
        .collect(Collectors.joining(", "));
  }

  private static Optional<String> alone(Optional<String> env, Settings settings) {
    if (env.isPresent()
        && settings.raw(DATASET).filter(name -> !name.equals(env.get())).isPresent()) {
      throw new InputException(
          "--env and --dataset both say where the tasks come from. Leave one out.");
    }
    return env;
  }

  static void requireFit(Settings s) {
    MethodSpec method = InnerOptions.ALGORITHM.spec(s);
    DataSpec data = DataOptions.DATASET.spec(s);
    if (!data.has(Trait.ENVIRONMENT) && (method.has(Trait.REWARDS) || s.find(ENV).isPresent())) {
      throw new InputException(
          "%s learns from rewards, and %s has none. Give --env, as one of %s."
              .formatted(method, data, builtIn()));
    } else if (data.has(Trait.ENVIRONMENT) && !method.has(Trait.REWARDS)) {
      throw new InputException(
          "%s learns from examples, and %s is an environment. Give %s, or declare your method with PolicyMethod.spec."
              .formatted(
                  method, data, InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.REWARDS))));
    } else if (method.has(Trait.REWARDS)) {
      requireUsual(
          s,
          Stream.of("dropout", "adapt", "no-adapt", "freeze", "device"),
          "a policy adapts whole, without dropout, on the CPU");
    }
    if (method.has(Trait.OWN_STEP)) {
      requireUsual(
          s,
          OuterOptions.OPTIONS.stream().map(Option::name),
          method + " takes an outer step of its own");
    }
  }

  /** A stored run gives every default again, so only another value is refused. */
  private static void requireUsual(Settings s, Stream<String> options, String reason) {
    List<String> names = options.toList();
    Map<String, Object> values = s.toMap();
    Map<String, Object> rest = new LinkedHashMap<>(values);
    names.forEach(rest::remove);
    Map<String, Object> usual = Settings.resolve(Options.all(), rest).toMap();
    for (String name : names) {
      if (!Objects.equals(values.get(name), usual.get(name))) {
        throw new UnusedOptionException(name, ", as %s. Leave it out.".formatted(reason));
      }
    }
  }
}
