package org.maml4j.rl.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.outer.Computation;
import org.maml4j.internal.outer.MetaState;
import org.maml4j.internal.torch.Allocator;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Optimizer;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Rollouts;

/**
 * A policy's method for the outer loop. An outer step asks several times about one meta-batch, so
 * its rollouts are remembered; whoever lacks them plays them again, to the same bits.
 */
public final class PolicyComputation implements Computation {
  final Trials trials;
  final TrialSettings training;
  final Optimizer optimizer;
  private final TrialSettings testing;
  private final int workers;

  private Map<Long, List<Trials.Stage>> played = new ConcurrentHashMap<>();
  private double[] playedBy = {};
  private long playedIn;

  /** Takes what a run has settled. */
  public PolicyComputation(
      Trials trials,
      TrialSettings training,
      TrialSettings testing,
      Optimizer optimizer,
      int workers) {
    this.trials = trials;
    this.training = training;
    this.testing = testing;
    this.optimizer = optimizer;
    this.workers = workers;
    Allocator.keepFreedMemory();
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    return trials.policy().init(seed);
  }

  @Override
  public MetaState open(Map<String, PlainArray> values) {
    return new PolicyState(this, values);
  }

  @Override
  public int workers() {
    return workers;
  }

  @Override
  public int useThreads(int count) {
    return Torch.useThreads(count);
  }

  /** Returns what it plays in. */
  public Environment environment() {
    return trials.environment();
  }

  /** Returns the stages of a training task, as these weights play it. */
  List<Trials.Stage> stages(double[] weights, MicroBatch batch, int index) {
    Map<Long, List<Trials.Stage>> known = playedBy(weights, batch.iteration());
    List<Trials.Stage> stages = known.get(batch.first() + index);
    if (stages == null) {
      stages = trials.play(weights, batch.tasks().get(index), batch.key(index), training);
      known.put(batch.first() + index, stages);
    }
    return stages;
  }

  private synchronized Map<Long, List<Trials.Stage>> playedBy(double[] weights, long iteration) {
    if (iteration != playedIn || !Arrays.equals(weights, playedBy)) {
      played = new ConcurrentHashMap<>();
      playedBy = weights;
      playedIn = iteration;
    }
    return played;
  }

  /** Returns a test task's rollouts after 0, 1, … steps. Their chance is the same for every run. */
  public List<Rollouts> test(Map<String, PlainArray> weights, Task task) {
    return trials.play(trials.flat().join(weights), task, 0, testing).stream()
        .map(Trials.Stage::rollouts)
        .toList();
  }
}
