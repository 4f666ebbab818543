package org.maml4j.spark.internal;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.spark.broadcast.Broadcast;
import org.maml4j.Task;
import org.maml4j.experiments.internal.cluster.PartialSum;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.SplitTasks;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.MetaState;
import org.maml4j.internal.outer.PairwiseSum;
import org.maml4j.internal.outer.Plan;
import org.maml4j.internal.outer.TaskRange;
import org.maml4j.tasksets.Split;

/** Broadcasts the weights, and has each Spark task compute one of the plan's shares. */
final class SparkExecutor implements BatchExecutor {
  private final Jobs jobs;
  private final Broadcast<byte[]> spec;
  private final Plan plan;
  private final BatchExecutor local;

  private SparkExecutor(Jobs jobs, Broadcast<byte[]> spec, Plan plan, BatchExecutor local) {
    this.jobs = jobs;
    this.spec = spec;
    this.plan = plan;
    this.local = local;
  }

  /** Has the executors open the data, so that a bad copy is found before anything is written. */
  static SparkExecutor start(Jobs jobs, ReplicaSpec spec, Plan plan, BatchExecutor local) {
    Broadcast<byte[]> sent = jobs.broadcast(Wire.json(spec));
    try {
      jobs.each(jobs.slots(), number -> ReplicaCache.answer(sent, replica -> Wire.DONE))
          .forEach(Wire::requireAccepted);
      return new SparkExecutor(jobs, sent, plan, local);
    } catch (RuntimeException e) {
      jobs.release(sent);
      jobs.close();
      throw e;
    }
  }

  @Override
  public int size() {
    return jobs.wantedSlots();
  }

  @Override
  public Sum sum(MetaState current, LongFunction<Task> tasks, TaskRange range) {
    if (!(tasks instanceof SplitTasks named)) {
      return local.sum(current, tasks, range);
    }
    List<TaskRange> shares = plan.shares(range, size());
    List<byte[]> sums =
        withState(
            current,
            state ->
                jobs.merged(
                    shares.size(),
                    summing(spec, state, named.split(), shares),
                    group -> Wire.orRefusal(() -> Wire.ofShare(add(group)))));
    return add(sums).upload(current);
  }

  private static Jobs.Work<Integer> summing(
      Broadcast<byte[]> spec, Broadcast<byte[]> state, Split split, List<TaskRange> shares) {
    return number ->
        ReplicaCache.answer(
            spec,
            replica ->
                Wire.ofShare(replica.sum(Wire.state(state.value()), split, shares.get(number))));
  }

  private static PartialSum add(List<byte[]> sums) {
    return PairwiseSum.of(sums.stream().map(Wire::share).toList(), PartialSum::plus);
  }

  @Override
  public List<List<Outcome>> evaluate(
      MetaState current, LongFunction<Task> tasks, TaskRange range, boolean everyStep) {
    if (!(tasks instanceof SplitTasks named)) {
      return local.evaluate(current, tasks, range, everyStep);
    }
    List<TaskRange> shares = plan.shares(range, size());
    List<byte[]> answers =
        withState(
            current,
            state ->
                jobs.each(shares.size(), testing(spec, state, named.split(), shares, everyStep)));
    return answers.stream().map(Wire::outcomes).flatMap(List::stream).toList();
  }

  private static Jobs.Work<Integer> testing(
      Broadcast<byte[]> spec,
      Broadcast<byte[]> state,
      Split split,
      List<TaskRange> shares,
      boolean everyStep) {
    return number ->
        ReplicaCache.answer(
            spec,
            replica ->
                Wire.ofOutcomes(
                    replica.evaluate(
                        Wire.state(state.value()), split, shares.get(number), everyStep)));
  }

  private List<byte[]> withState(MetaState current, Function<Broadcast<byte[]>, List<byte[]>> job) {
    Broadcast<byte[]> state = jobs.broadcast(Wire.ofState(current.weights()));
    try {
      return job.apply(state);
    } finally {
      jobs.release(state);
    }
  }

  @Override
  public void close() {
    local.close();
    jobs.release(spec);
    jobs.close();
  }
}
