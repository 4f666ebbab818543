package org.maml4j.internal.episodes;

import java.util.List;
import org.maml4j.Network;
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

  EpisodeSetup ofPlainSteps() {
    return new EpisodeSetup(network, weights, inner, statistics, running, singleValues, true);
  }

  /** Tells whether training takes each step a second time, instead of keeping it. */
  boolean recomputes() {
    return plain && inner.recompute() && inner.adaptation().isSecondOrder();
  }
}
