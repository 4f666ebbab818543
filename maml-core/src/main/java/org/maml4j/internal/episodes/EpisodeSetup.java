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
 */
record EpisodeSetup(
    Network network,
    List<String> weights,
    InnerSettings inner,
    RunningStatistics statistics,
    boolean running,
    SingleValues singleValues) {}
