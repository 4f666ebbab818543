package org.maml4j;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.maml4j.internal.Printable;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/**
 * Model-agnostic meta-learning (Finn, Abbeel and Levine, 2017): initial weights from which a few
 * gradient steps learn a new task.
 *
 * <pre>{@code
 * try (Maml maml = Maml.of(Models.omniglotFc(5), 0.5);
 *     Learner learner = maml.clone()) {
 *   learner.adapt(crossEntropy(learner.forward(task.supportX()), task.supportY()));
 *   NDArray logits = learner.forward(task.queryX());
 * }
 * }</pre>
 *
 * <p>Only a {@link MetaOptimizer} and {@link #load} change the weights. Many threads may clone
 * them.
 */
public final class Maml implements AutoCloseable {
  private final Network network;
  private final Adaptation adaptation;
  private final long seed;
  private final Weights weights;
  private final AtomicLong clones = new AtomicLong();

  private Maml(Builder builder) {
    network = builder.network;
    adaptation = builder.adaptation;
    seed = builder.seed;
    Map<String, PlainArray> initial = network.init(seed);
    // A mistyped pattern is reported here, and not at the first clone.
    adaptation.adapted(network, initial.keySet());
    weights = new Weights(initial, network.frozen(), builder.type, builder.device);
    network.warnings().forEach(Printable::warn);
  }

  /** Second-order MAML in float32 on the CPU, in which every parameter adapts at the inner rate. */
  public static Maml of(Network network, double fastLr) {
    return builder(network, Adaptation.of(fastLr)).build();
  }

  /** Starts to describe a meta-model with other settings. */
  public static Builder builder(Network network, Adaptation adaptation) {
    return new Builder(network, adaptation);
  }

  /** Returns a learner that starts from the current weights. The caller closes it. */
  @Override
  public Learner clone() {
    return learner(
        adaptation,
        Context.training(Seeds.generator(seed, "clone", clones.getAndIncrement()).nextLong()));
  }

  /** Returns a learner for testing: it keeps no graph of its steps, and uses no dropout. */
  public Learner cloneForTesting() {
    return learner(adaptation.firstOrder(), Context.testing());
  }

  private Learner learner(Adaptation how, Context context) {
    try (NDManager handles = Torch.newManager(weights.device())) {
      return Learner.of(network, weights.roots(handles).markedAs(weights), how, context);
    }
  }

  /** Returns a copy of the meta-parameters. */
  public Map<String, PlainArray> weights() {
    return weights.toPlain();
  }

  /** Replaces all meta-parameters. Each missing, unknown or misshapen one is named in an error. */
  public void load(Map<String, PlainArray> values) {
    weights.load(values);
  }

  Weights state() {
    return weights;
  }

  /** Frees the weights. Learners that are still open keep theirs. */
  @Override
  public void close() {
    weights.close();
  }

  /** The settings of a {@link Maml}. */
  public static final class Builder {
    private final Network network;
    private final Adaptation adaptation;
    private long seed = 42;
    private DataType type = DataType.FLOAT32;
    private Device device = Device.cpu();

    private Builder(Network network, Adaptation adaptation) {
      this.network = network;
      this.adaptation = adaptation;
    }

    /** Sets the seed of the initial weights and of dropout; 42 by default. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** Sets the precision: {@code FLOAT32} (the default) or {@code FLOAT64}. */
    public Builder precision(DataType type) {
      this.type = type;
      return this;
    }

    /** Sets where tensors live; the CPU by default. */
    public Builder device(Device device) {
      this.device = device;
      return this;
    }

    /** Creates the meta-model, which the caller closes, and prints the network's warnings. */
    public Maml build() {
      return new Maml(this);
    }
  }
}
