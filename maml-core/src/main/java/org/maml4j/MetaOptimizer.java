package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.internal.outer.Descent;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.optim.Optimizer;

/**
 * The outer optimizer: collects a meta-gradient from each task, then moves the meta-parameters down
 * their mean. Threads may share it, but the sum's last bits follow the order of their calls.
 */
public final class MetaOptimizer implements AutoCloseable {
  private final Weights weights;
  private final Optimizer optimizer;
  private final Descent descent;
  private final NDManager manager;
  private @Nullable NDArray sum;
  private int tasks;
  private long iteration;

  private MetaOptimizer(Weights weights, Optimizer optimizer) {
    this.weights = weights;
    this.optimizer = optimizer;
    this.descent = new Descent(weights, optimizer);
    this.manager = Torch.newManager(weights.device());
  }

  /** Creates an optimizer of the meta-model's weights, which the caller closes. */
  public static MetaOptimizer of(Maml maml, Optimizer optimizer) {
    return new MetaOptimizer(maml.state(), optimizer);
  }

  /**
   * Adds one task's meta-gradient, or a sum that counts as one. It is copied, so its learner may be
   * closed at once.
   */
  public synchronized void add(Parameters metaGradient) {
    requireOpen();
    NDArray flat = flatten(metaGradient);
    if (sum == null) {
      sum = flat;
    } else {
      sum.addi(flat);
      flat.close();
    }
    tasks++;
  }

  private NDArray flatten(Parameters gradient) {
    weights.requireFit(gradient);
    if (gradient.model() != null && !weights.equals(gradient.model())) {
      throw new InputException(
          "This meta-gradient is of another Maml than the one that this optimizer moves. Clone the"
              + " learner from that one or, if you mean it, add Parameters.of(gradient.names(),"
              + " gradient.tensors()).");
    }
    try (NDArray flat = weights.flatten(manager, gradient)) {
      return Tensors.cast(manager, List.of(flat), weights.type()).head();
    }
  }

  /**
   * Takes one step on the mean of what was added, and starts a new sum.
   *
   * @throws DivergedException if that mean is not finite; the weights then stay as they were
   */
  public void step() {
    step(optimizer.rate());
  }

  /** Takes a step at another rate than the optimizer's own, as a schedule does. */
  public synchronized void step(double rate) {
    requireOpen();
    if (sum == null) {
      throw new IllegalStateException("Add at least one meta-gradient before each step.");
    }
    try (NDArray total = sum) {
      descent.step(total, tasks, iteration, rate, Clipping.NONE);
      iteration++;
    } finally {
      sum = null;
      tasks = 0;
    }
  }

  private void requireOpen() {
    if (!manager.isOpen()) {
      throw new IllegalStateException("This optimizer is closed.");
    }
  }

  /** Frees the optimizer's state. */
  @Override
  public synchronized void close() {
    descent.close();
    manager.close();
  }
}
