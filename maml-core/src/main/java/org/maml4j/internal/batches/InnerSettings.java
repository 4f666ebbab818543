package org.maml4j.internal.batches;

import org.maml4j.Adaptation;
import org.maml4j.Task;
import org.maml4j.internal.Require;
import org.maml4j.internal.Targets;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.SingleValues;

/**
 * What is done with one task: some inner steps on the support set, then a pass over the queries.
 * The loss is cross-entropy for labels and the mean squared error for real targets.
 *
 * @param inductive whether queries are normalised with the support set's statistics
 * @param labelSmoothing of the query loss in training; the inner loss is never smoothed, so that
 *     adaptation is the same in training and testing
 * @param recompute whether second order takes each step again instead of keeping its activations
 * @param ways those that the head was made for, of which a task may have fewer; 0 to use every
 *     output on every task
 */
public record InnerSettings(
    Adaptation adaptation,
    int steps,
    boolean inductive,
    double labelSmoothing,
    boolean recompute,
    int ways) {
  /** Creates settings that use every output. */
  public InnerSettings(
      Adaptation adaptation,
      int steps,
      boolean inductive,
      double labelSmoothing,
      boolean recompute) {
    this(adaptation, steps, inductive, labelSmoothing, recompute, 0);
  }

  /** Creates settings that keep each step's activations. */
  public InnerSettings(Adaptation adaptation, int steps, boolean inductive, double labelSmoothing) {
    this(adaptation, steps, inductive, labelSmoothing, false);
  }

  /** Checks the numbers. */
  public InnerSettings {
    Require.nonNegative("The number of inner steps", steps);
    Require.fraction("Label smoothing", labelSmoothing);
  }

  /** Returns these settings with another adaptation. */
  public InnerSettings with(Adaptation other) {
    return new InnerSettings(other, steps, inductive, labelSmoothing, recompute, ways);
  }

  /** Returns these settings for a head that was made for so many ways. */
  public InnerSettings forWays(int most) {
    return new InnerSettings(adaptation, steps, inductive, labelSmoothing, recompute, most);
  }

  /**
   * Returns how many of a network's first outputs take part in a task's softmax. A task has fewer
   * ways only if it names fewer classes, since its support set may merely lack the last label.
   */
  public int outputsFor(Task task, int outputs) {
    int named = task.classes().size();
    return named > 0 && named < ways && Targets.areLabels(task.supportY())
        ? Math.min(named, outputs)
        : outputs;
  }

  /** Returns these settings without second order, which testing has no use for. */
  public InnerSettings firstOrder() {
    return with(adaptation.firstOrder());
  }

  /** Checks each set of a task that gives the norms their statistics. */
  public void checkNorms(SingleValues check, Sequence network, Task task) {
    if (steps > 0 || inductive) {
      check.check(network, task.supportX().shape().head());
    }
    if (!inductive) {
      check.check(network, task.queryX().shape().head());
    }
  }
}
