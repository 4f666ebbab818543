package org.maml4j.experiments.internal.setup;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import org.maml4j.Network;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.experiments.internal.store.StateDict;
import org.maml4j.models.Models;

/** The models by name, and their options. */
public final class Networks {
  private interface Factory {
    Network build(Shape input, int outputs, int width);
  }

  private record Entry(Factory factory, boolean normalizes, StateDict stateDict) {}

  static final Table<Entry> TABLE =
      new Table<Entry>()
          .add(
              "omniglot-fc",
              new Entry(
                  (input, ways, w) -> Models.omniglotFc(input, ways, 4 * w, 2 * w, w, w),
                  true,
                  StateDict.PLAIN),
              Map.of("width", 64))
          .add(
              "omniglot-cnn",
              new Entry(
                  Models::omniglotCnn, true, new StateDict(true, Map.of("base.", "features.1."))),
              Map.of("width", 64))
          .add(
              "cnn4",
              new Entry(Models::cnn4, true, new StateDict(true, Map.of())),
              Map.of("width", 32, "fast-lr", 0.1))
          .add("mlp", new Entry(Models::mlp, false, StateDict.PLAIN), Map.of("width", 40));

  private static final Option<String> MODEL =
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
                  + " wide.")
          .in(Group.MODEL, Role.SIGNATURE);
  static final Option<String> NORM =
      Option.of(
              "norm",
              Kind.oneOf(List.of("transductive", "inductive")),
              "Whose statistics normalise the queries: their own (transductive) or the support"
                  + " set's (inductive).")
          .orElse("transductive")
          .needs("a model with batch norm", s -> TABLE.get(s.get(MODEL)).normalizes())
          .in(Group.MODEL, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS = List.of(MODEL, WIDTH, NORM);

  private Networks() {}

  static Network build(Settings settings, Shape input, int outputs) {
    Factory factory = TABLE.get(settings.get(MODEL)).factory();
    return Computing.inPrecision(factory.build(input, outputs, settings.get(WIDTH)), settings);
  }

  static boolean isDense(Settings settings) {
    return List.of("omniglot-fc", "mlp").contains(settings.get(MODEL));
  }

  /** Returns how learn2learn lists the model's weights. */
  public static StateDict stateDict(Settings settings) {
    return TABLE.get(settings.get(MODEL)).stateDict();
  }
}
