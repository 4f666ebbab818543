package org.maml4j.experiments.internal.cluster;

import java.util.List;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.run.Cluster;

/** Other machines that also take whole runs. */
public interface SweepCluster extends Cluster {
  /** Trains runs side by side, and returns when all have ended or the listener says stop. */
  void train(List<RemoteRun> runs, Listener listener);
}
