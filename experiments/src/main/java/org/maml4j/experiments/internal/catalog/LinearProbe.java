package org.maml4j.experiments.internal.catalog;

import java.nio.file.Path;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.internal.episodes.Probe;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.vectors.FeatureFiles;

/** A linear probe as an ordinary run, in which each task is one example of some features. */
public final class LinearProbe {
  /** The features that {@code --data-dir} names. */
  public static final DataSpec DATA =
      DataSpec.of("features", run -> open(run, ((Batched) run).batchSize()));

  /** One dense layer. */
  public static final ModelSpec MODEL =
      ModelSpec.of("linear", LinearProbe::network).with(Trait.LAYERED);

  /** Supervised training. */
  public static final MethodSpec METHOD =
      MethodSpec.of("probe", run -> new Probe(run.network()))
          .prefer("dataset", DATA.name())
          .prefer("model", MODEL.name())
          .prefer("optimizer", "sgd")
          .prefer("momentum", 0.9)
          .prefer("meta-lr", 0.3)
          .prefer("weight-decay", 1e-6)
          .prefer("schedule", "cosine")
          .prefer("meta-batch-size", 256)
          .prefer("micro-batch", 64);

  /** A request that also gives the meta-batch's size, by which an epoch is cut up. */
  public interface Batched extends DataSpec.Request {
    /** Returns the tasks in a meta-step. */
    int batchSize();
  }

  private LinearProbe() {}

  private static Tasksets.Builder open(DataSpec.Request run, int batchSize) {
    Path place =
        run.dataDir()
            .orElseThrow(
                () ->
                    new InputException(
                        "--dataset features needs --data-dir. Or use the command probe DIR."));
    return Tasksets.of(FeatureFiles.read(place), batchSize);
  }

  private static Network network(ModelSpec.Request run) {
    Initializer normal = Initializer.normal(0.01, Double.POSITIVE_INFINITY);
    Layer head = Layers.dense("classifier", (int) run.input().size(), run.outputs());
    return Layers.network(run.input(), List.of(Layers.flatten()), head.withInitializer(normal));
  }

  /** Refuses a probe's method, data set or network without the other two. */
  public static void requireAllOrNone(MethodSpec method, DataSpec data, ModelSpec model) {
    if (method.equals(METHOD) != data.equals(DATA)
        || method.equals(METHOD) != model.equals(MODEL)) {
      throw new InputException(
          "%s serves only a linear probe on extracted features. Use the command probe DIR, or choose another."
              .formatted(
                  data.equals(DATA) && !method.equals(METHOD)
                      ? "--dataset " + DATA
                      : method.equals(METHOD) ? "--algorithm " + METHOD : "--model " + MODEL));
    }
  }
}
