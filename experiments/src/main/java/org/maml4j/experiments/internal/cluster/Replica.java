package org.maml4j.experiments.internal.cluster;

import java.util.List;
import java.util.Map;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.RunMethod;
import org.maml4j.experiments.internal.run.SplitTasks;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.Computation;
import org.maml4j.internal.outer.MetaState;
import org.maml4j.internal.outer.TaskRange;
import org.maml4j.internal.outer.Threads;
import org.maml4j.tasksets.Split;

/**
 * A run's data, network and algorithm on another machine. It holds no weights, and many threads may
 * use it at once; each computes its own share.
 */
public final class Replica implements AutoCloseable {
  private final OpenData data;
  private final Computation computation;
  private final Threads threads;

  private Replica(OpenData data, RunSpec run) {
    this.data = data;
    this.computation = RunMethod.of(MethodRequest.of(run, data)).computation();
    this.threads = new Threads(computation, run.compute().plan(), run.outer().seed());
  }

  /** Rebuilds a run, or says how this machine's data or code differs. */
  public static Replica of(ReplicaSpec replica) {
    OpenData data = replica.open();
    try {
      return new Replica(data, RunSpec.of(replica.config().with("workers", 1)));
    } catch (RuntimeException e) {
      data.close();
      throw e;
    }
  }

  /** Sums the meta-gradients of a split's tasks at this state. */
  public PartialSum sum(Map<String, PlainArray> state, Split split, TaskRange range) {
    try (MetaState open = computation.open(state)) {
      BatchExecutor.Sum sum = threads.sum(open, new SplitTasks(data.tasksets(), split), range);
      return new PartialSum(sum.gradient().toPlain(), sum.outcomes(), sum.samplingNanos());
    }
  }

  /** Tests this state on a split's tasks, as {@link BatchExecutor#evaluate} does. */
  public List<List<Outcome>> evaluate(
      Map<String, PlainArray> state, Split split, TaskRange range, boolean everyStep) {
    try (MetaState open = computation.open(state)) {
      return threads.evaluate(open, new SplitTasks(data.tasksets(), split), range, everyStep);
    }
  }

  @Override
  public void close() {
    threads.close();
    data.close();
  }
}
