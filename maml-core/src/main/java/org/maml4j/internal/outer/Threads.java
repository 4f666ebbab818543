package org.maml4j.internal.outer;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.maml4j.Task;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/** Computes micro-batches in this process. With one worker, many threads may call it at once. */
public final class Threads implements BatchExecutor {
  private final BatchAlgorithm algorithm;
  private final Plan plan;
  private final Hardware hardware;
  private final long seed;
  private final Workers workers;

  /** Gives the calling thread the plan's intra-op threads, until this is closed. */
  public Threads(BatchAlgorithm algorithm, Plan plan, Hardware hardware, long seed) {
    this.algorithm = algorithm;
    this.plan = plan;
    this.hardware = hardware;
    this.seed = seed;
    this.workers = new Workers(hardware.workers(), plan.intraOpThreads());
  }

  @Override
  public int size() {
    return hardware.workers();
  }

  @Override
  public Sum sum(NDManager owner, Weights weights, LongFunction<Task> tasks, TaskRange range) {
    List<TaskRange> parts = range.cut(plan.microBatch());
    PairwiseSum<Sum> sum = new PairwiseSum<>(parts.size(), Threads::add);
    workers.run(
        parts.size(),
        (part, worker) -> {
          long start = System.nanoTime();
          MicroBatch batch = draw(tasks, parts.get(part));
          long sampling = System.nanoTime() - start;
          try (NDManager scope = Torch.newManager(hardware.deviceOf(worker))) {
            Update update = algorithm.step(weights.view(scope), batch);
            NDArray packed = weights.pack(owner, update.gradient());
            sum.offer(part, new Sum(packed, update.outcomes(), sampling));
          }
        });
    return sum.total();
  }

  private static Sum add(Sum left, Sum right) {
    left.packed().addi(right.packed());
    right.packed().close();
    return new Sum(
        left.packed(),
        Stream.concat(left.outcomes().stream(), right.outcomes().stream()).toList(),
        left.samplingNanos() + right.samplingNanos());
  }

  @Override
  public List<List<Outcome>> evaluate(
      Weights weights, LongFunction<Task> tasks, TaskRange range, boolean everyStep) {
    List<TaskRange> parts = range.cut(plan.microBatch());
    AtomicReferenceArray<List<List<Outcome>>> results = new AtomicReferenceArray<>(parts.size());
    workers.run(
        parts.size(),
        (part, worker) -> {
          MicroBatch batch = draw(tasks, parts.get(part));
          try (NDManager scope = Torch.newManager(hardware.deviceOf(worker))) {
            results.set(part, algorithm.evaluate(weights.view(scope), batch, everyStep));
          }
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
