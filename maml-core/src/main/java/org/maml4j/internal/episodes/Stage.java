package org.maml4j.internal.episodes;

import java.util.List;
import org.maml4j.Network;
import org.maml4j.internal.algorithms.Protocol;

/**
 * What all episodes of training, or all of testing, have in common.
 *
 * @param weights the names of the network's parameters within the state
 * @param running whether testing normalises queries by the running statistics
 */
record Stage(
    Network network,
    List<String> weights,
    Protocol protocol,
    RunningStatistics statistics,
    boolean running) {}
