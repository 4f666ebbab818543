package org.maml4j.internal.episodes;

import java.util.List;
import org.maml4j.Network;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.layers.SingleValues;

/**
 * What all episodes of training, or all of testing, have in common.
 *
 * @param weights the names of the network's parameters within the state
 * @param running whether testing normalises queries by the running statistics
 * @param plain whether the algorithm takes only plain steps, with one learner
 */
record EpisodeSetup(
    Network network,
    List<String> weights,
    InnerSettings inner,
    RunningStatistics statistics,
    boolean running,
    SingleValues singleValues,
    boolean plain) {

  EpisodeSetup forTesting(Network other, InnerSettings settings, boolean byRunning) {
    return new EpisodeSetup(other, weights, settings, statistics, byRunning, singleValues, plain);
  }

  /** Returns this with only the outputs that a task has ways for. */
  EpisodeSetup forTask(Task task) {
    int used = inner.outputsFor(task, Integer.MAX_VALUE);
    return used == Integer.MAX_VALUE
        ? this
        : new EpisodeSetup(
            new FirstOutputs(network, used),
            weights,
            inner,
            statistics,
            running,
            singleValues,
            plain);
  }

  EpisodeSetup ofPlainSteps() {
    return new EpisodeSetup(network, weights, inner, statistics, running, singleValues, true);
  }

  /** Tells whether training takes each step a second time, instead of keeping it. */
  boolean recomputes() {
    return plain && inner.recompute() && inner.adaptation().isSecondOrder();
  }
}
