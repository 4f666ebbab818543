package org.maml4j.internal.outer;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.maml4j.Task;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;

/** Computes micro-batches in this process. With one worker, many threads may call it at once. */
public final class Threads implements BatchExecutor {
  private final int size;
  private final Plan plan;

  private final long seed;
  private final Workers workers;

  /** Gives the calling thread the plan's intra-op threads, until this is closed. */
  public Threads(Computation computation, Plan plan, long seed) {
    this.size = computation.workers();
    this.plan = plan;
    this.seed = seed;
    this.workers = new Workers(computation, plan.intraOpThreads());
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Sum sum(MetaState state, LongFunction<Task> tasks, TaskRange range) {
    List<TaskRange> parts = range.cut(plan.microBatch());
    PairwiseSum<Sum> sum = new PairwiseSum<>(parts.size(), Threads::add);
    workers.run(
        parts.size(),
        (part, worker) -> {
          long start = System.nanoTime();
          MicroBatch batch = draw(tasks, parts.get(part));
          long sampling = System.nanoTime() - start;
          MetaState.Part done = state.step(batch, worker);
          sum.offer(part, new Sum(done.gradient(), done.outcomes(), sampling));
        });
    return sum.total();
  }

  private static Sum add(Sum left, Sum right) {
    left.gradient().add(right.gradient());
    return new Sum(
        left.gradient(),
        Stream.concat(left.outcomes().stream(), right.outcomes().stream()).toList(),
        left.samplingNanos() + right.samplingNanos());
  }

  @Override
  public List<List<Outcome>> evaluate(
      MetaState state, LongFunction<Task> tasks, TaskRange range, boolean everyStep) {
    List<TaskRange> parts = range.cut(plan.microBatch());
    AtomicReferenceArray<List<List<Outcome>>> results = new AtomicReferenceArray<>(parts.size());
    workers.run(
        parts.size(),
        (part, worker) -> {
          MicroBatch batch = draw(tasks, parts.get(part));
          results.set(part, state.evaluate(batch, worker, everyStep));
        });
    return IntStream.range(0, parts.size()).mapToObj(results::get).flatMap(List::stream).toList();
  }

  private MicroBatch draw(LongFunction<Task> tasks, TaskRange part) {
    LongStream numbers = LongStream.range(part.first(), part.first() + part.count());
    return new MicroBatch(seed, part.iteration(), part.first(), numbers.mapToObj(tasks).toList());
  }

  @Override
  public void close() {
    workers.close();
  }
}
