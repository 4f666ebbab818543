package org.maml4j.experiments.internal.cluster;

import java.util.List;
import java.util.OptionalInt;
import org.maml4j.experiments.Listener;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.Plan;

/** Other machines to compute on. {@link Clusters} finds the one that is on the class path. */
public interface Cluster {
  /** Returns how many tasks were asked to run at once, if that was said. It connects to nothing. */
  OptionalInt slots();

  /**
   * Hands the work to the cluster's executors, once they have shown that they hold the same data.
   *
   * @param local computes the tasks that are not {@link SplitTasks}, and is closed with the result
   */
  BatchExecutor executor(Recipe recipe, Plan plan, BatchExecutor local);

  /** Trains whole runs side by side, and returns when all have ended or the listener says stop. */
  void train(List<RemoteRun> runs, Listener listener);
}
