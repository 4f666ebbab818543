package org.maml4j.internal.fused;

import ai.djl.ndarray.NDManager;
import java.util.Set;
import org.maml4j.Parameters;

/**
 * What the fused layers of one group of tasks share.
 *
 * @param manager owns what lasts as long as the group
 * @param start the meta-parameters
 * @param adapted the names of those that adapt
 * @param rate the inner rate, α
 * @param secondOrder whether the weights of earlier steps are needed again
 */
record GroupSetup(
    NDManager manager,
    Parameters start,
    Arithmetic arithmetic,
    int tasks,
    Set<String> adapted,
    double rate,
    boolean secondOrder) {

  boolean adapts(String name) {
    return adapted.contains(name);
  }
}
