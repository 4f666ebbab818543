package org.maml4j.experiments.internal.setup;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.models.Models;
import org.maml4j.models.internal.StateDict;

/** The models by name, and their options. */
public final class Networks {
  private interface Factory {
    Network build(Shape input, int outputs, Settings settings);
  }

  private interface Sized {
    Network build(Shape input, int outputs, int width);
  }

  private static final String BUILT_IN = "a built-in model";

  private record Entry(Factory factory, boolean normalizes, StateDict stateDict) {}

  static final Table<Entry> TABLE =
      new Table<Entry>()
          .add(
              "omniglot-fc",
              new Entry(
                  sized((input, ways, w) -> Models.omniglotFc(input, ways, 4 * w, 2 * w, w, w)),
                  true,
                  StateDict.PLAIN),
              Map.of("width", 64))
          .add(
              "omniglot-cnn",
              new Entry(
                  sized(Models::omniglotCnn),
                  true,
                  new StateDict(true, Map.of("base.", "features.1."))),
              Map.of("width", 64))
          .add(
              "cnn4",
              new Entry(sized(Models::cnn4), true, new StateDict(true, Map.of())),
              Map.of("width", 32, "fast-lr", 0.1))
          .add(
              "resnet12",
              new Entry(sized(Models::resnet12), true, new StateDict(true, Map.of())),
              Map.of("width", 64, "fast-lr", 0.01, "meta-lr", 0.001))
          .add("mlp", new Entry(sized(Models::mlp), false, StateDict.PLAIN), Map.of("width", 40))
          .add(
              Probes.MODEL,
              new Entry(
                  (input, classes, s) -> Probes.network(input, classes), false, StateDict.PLAIN),
              Map.of())
          .extendedBy(Plugins.as(NetworkPlugin.class, Networks::plugin, Map.of()));

  static final Option<String> MODEL =
      TABLE
          .option("model", "The network")
          .orElse(
              "omniglot-fc for 28 x 28 grey images, cnn4 for others",
              s ->
                  s.get(DataSets.IMAGE_SIZE) == 28 && s.get(DataSets.CHANNELS) == 1
                      ? "omniglot-fc"
                      : "cnn4")
          .in(Group.MODEL, Role.SIGNATURE);
  private static final Option<Integer> WIDTH =
      Option.of(
              "width",
              Kind.count(1, 2048),
              "Channels or units of each layer; omniglot-fc's layers are 4, 2, 1 and 1 times as"
                  + " wide, and resnet12's blocks 1, 2.5, 5 and 10 times.")
          .needs(BUILT_IN, Networks::isBuiltIn)
          .in(Group.MODEL, Role.SIGNATURE);
  private static final Option<Double> DROPOUT =
      Option.of(
              "dropout", Kind.fraction(), "The share of each block's outputs that training drops.")
          .orElse(0.0)
          .neutral(0.0)
          .needs(BUILT_IN, Networks::isBuiltIn)
          .in(Group.MODEL, Role.SIGNATURE);
  static final Option<String> NORM =
      Option.of(
              "norm",
              Kind.oneOf(List.of("transductive", "inductive", "running")),
              "Whose statistics normalise the queries: their own (transductive), the support set's"
                  + " (inductive) or, in testing maml++, protonet and pretrain, those seen in"
                  + " training (running).")
          .refinedBy(Networks::checked)
          .orElse("transductive")
          .needs("a model with batch norm", s -> TABLE.get(s, MODEL).normalizes())
          .in(Group.MODEL, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS = List.of(MODEL, WIDTH, DROPOUT, NORM);

  private Networks() {}

  static Network build(Settings settings, Shape input, int outputs) {
    Factory factory = TABLE.get(settings, MODEL).factory();
    return Computing.inPrecision(factory.build(input, outputs, settings), settings);
  }

  private static Factory sized(Sized model) {
    return (input, outputs, settings) -> {
      Network network = model.build(input, outputs, settings.get(WIDTH));
      double dropout = settings.get(DROPOUT);
      return dropout == 0 ? network : Models.withDropout(network, dropout);
    };
  }

  private static Entry plugin(NetworkPlugin plugin) {
    return new Entry(
        (input, outputs, s) -> plugin.create(input, outputs, Plugins.options(s)),
        true,
        StateDict.PLAIN);
  }

  private static boolean isBuiltIn(Settings settings) {
    return TABLE.builtIn(settings.get(MODEL)).isPresent();
  }

  private static Optional<String> checked(Optional<String> norm, Settings earlier) {
    if (norm.equals(Optional.of("running"))
        && !Algorithms.has(earlier, Algorithms.Trait.STATISTICS)) {
      throw new InputException(
          "--norm running needs running statistics, and %s keeps none. Use inductive."
              .formatted(earlier.get(Algorithms.ALGORITHM)));
    }
    return norm;
  }

  static boolean normalizes(Settings settings, String mode) {
    return settings.find(NORM).filter(mode::equals).isPresent();
  }

  static boolean isDense(Settings settings) {
    return List.of("omniglot-fc", "mlp").contains(settings.get(MODEL));
  }

  /** Returns how learn2learn lists the model's weights. */
  public static StateDict stateDict(Map<String, Object> options) {
    return TABLE
        .builtIn(String.valueOf(options.get(MODEL.name())))
        .map(Entry::stateDict)
        .orElse(StateDict.PLAIN);
  }
}
