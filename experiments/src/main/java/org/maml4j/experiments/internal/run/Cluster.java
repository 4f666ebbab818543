package org.maml4j.experiments.internal.run;

import org.maml4j.experiments.internal.resolve.Backend;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.Plan;

/** Other machines that take micro-batches. */
public interface Cluster extends Backend {

  /**
   * Hands the work to the cluster's executors, once they have shown that they hold the same data.
   *
   * @param local computes the tasks that are not {@link SplitTasks}, and is closed with the result
   */
  BatchExecutor executor(ReplicaSpec replica, Plan plan, BatchExecutor local);
}
