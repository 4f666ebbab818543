package org.maml4j.experiments.internal.setup;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.transfer.FeatureFiles;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.layers.Initializer;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.vectors.Features;

/** A linear probe as an ordinary run: its algorithm, data set and model, and epochs as options. */
public final class Probes {
  /** The name of the data set. */
  public static final String DATASET = "features";

  /** The usual number of passes over the training examples. */
  public static final int USUAL_EPOCHS = 100;

  /** The numbers of passes that can be asked for. */
  public static final Kind<Integer> EPOCHS = Kind.count(1, 1_000_000);

  static final String ALGORITHM = "probe";
  static final String MODEL = "linear";

  static final Map<String, Object> DEFAULTS =
      Map.of(
          "dataset",
          DATASET,
          "model",
          MODEL,
          "optimizer",
          "sgd",
          "momentum",
          0.9,
          "meta-lr",
          0.3,
          "weight-decay",
          1e-6,
          "schedule",
          "cosine",
          "meta-batch-size",
          256,
          "micro-batch",
          64);

  private Probes() {}

  /** Returns the config of a probe that is judged on every held-out example after each epoch. */
  public static Config config(Path features, int epochs, Config options) {
    EPOCHS.parse("epochs", epochs);
    Config base = options.with("algorithm", ALGORITHM).with(DataSets.DATA_DIR.name(), features);
    int asked = Options.resolve(base).get(Course.META_BATCH_SIZE);
    Features data = FeatureFiles.read(features);
    int batchSize = Math.min(asked, data.train().size());
    int epoch = data.train().batches(batchSize);
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("log-every", epoch);
    all.put("valid-every", epoch);
    all.put("valid-tasks", data.validation().size());
    all.put("test-tasks", data.test().size());
    all.putAll(base.toMap());
    all.put(Course.META_BATCH_SIZE.name(), batchSize);
    all.put(Course.ITERATIONS.name(), (long) epochs * epoch);
    return Config.of(all);
  }

  /** Returns the default that a probe brings for an option. */
  public static Optional<Object> usual(Option<?> option) {
    return Optional.ofNullable(DEFAULTS.get(option.name()));
  }

  static Tasksets.Builder data(Settings settings) {
    String place =
        settings
            .find(DataSets.DATA_DIR)
            .orElseThrow(
                () ->
                    new InputException(
                        "--dataset features needs --data-dir. Or use the command probe DIR."));
    return Tasksets.of(FeatureFiles.read(Path.of(place)), settings.get(Course.META_BATCH_SIZE));
  }

  static Network network(Shape input, int classes) {
    Initializer normal = Initializer.normal(0.01, Double.POSITIVE_INFINITY);
    return new Sequence(
        input,
        List.of(Fixed.FLATTEN),
        new Dense("classifier", (int) input.size(), classes, normal));
  }

  /** Refuses a probe's algorithm, data set or model without the other two. */
  static void requireAllOrNone(Settings settings) {
    boolean probing = Algorithms.is(settings, ALGORITHM);
    if (probing != settings.get(DataSets.DATASET).equals(DATASET)
        || probing != settings.get(Networks.MODEL).equals(MODEL)) {
      throw new InputException(
          "--algorithm probe, --dataset features and --model linear work only together. Use the"
              + " command probe DIR, or choose others.");
    }
  }
}
