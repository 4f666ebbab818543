package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.LinearProbe;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.spec.ConditionalDefault;
import org.maml4j.tasksets.internal.vectors.FeatureFiles;
import org.maml4j.tasksets.internal.vectors.Features;

/** Turns a linear probe's epochs into the options of an ordinary run. */
public final class Probes {

  /** The usual number of passes over the training examples. */
  public static final int USUAL_EPOCHS = 100;

  /** The numbers of passes that can be asked for. */
  public static final Kind<Integer> EPOCHS = Kind.count(1, 1_000_000);

  private static final int MOST_STEPS = 1_000_000_000;

  private Probes() {}

  /** Returns the config of a probe that is judged on every held-out example after each epoch. */
  public static Config config(Path features, int epochs, Config options) {
    EPOCHS.parse("epochs", epochs);
    Config base = options.with("algorithm", LinearProbe.METHOD.name()).with("data-dir", features);
    int asked = RunSpec.of(base).outer().batchSize();
    Features data = FeatureFiles.read(features);
    int batchSize = Math.min(asked, data.train().size());
    int epoch = data.train().batches(batchSize);
    if ((long) epochs * epoch > MOST_STEPS) {
      throw new InputException(
          "--epochs is %s, but with %s steps in each, %s is the most."
              .formatted(epochs, epoch, MOST_STEPS / epoch));
    }
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("log-every", epoch);
    all.put("valid-every", epoch);
    all.put("valid-tasks", data.validation().size());
    all.put("test-tasks", data.test().size());
    all.putAll(base.toMap());
    all.put("meta-batch-size", batchSize);
    all.put("iterations", (long) epochs * epoch);
    return Config.of(all);
  }

  /** Returns the default that a probe brings for an option. */
  public static Optional<Object> usual(Option<?> option) {
    return Optional.ofNullable(LinearProbe.METHOD.defaults().get(option.name()))
        .map(ConditionalDefault::value);
  }
}
