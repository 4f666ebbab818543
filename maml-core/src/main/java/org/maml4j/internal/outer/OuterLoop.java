package org.maml4j.internal.outer;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.algorithms.BatchAlgorithm;
import org.maml4j.internal.algorithms.MicroBatch;
import org.maml4j.internal.algorithms.Outcome;
import org.maml4j.internal.algorithms.Update;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Optimizer;

/**
 * Holds an algorithm's state and moves it one meta-step at a time, spreading each meta-batch over
 * worker threads. It knows tasks only by their numbers. Use it from one thread.
 */
public final class OuterLoop implements AutoCloseable {
  /** The newest step's share in a running mean, as in PyTorch's batch norm. */
  private static final double MOMENTUM = 0.1;

  private final BatchAlgorithm algorithm;
  private final Plan plan;
  private final long seed;
  private final Hardware hardware;
  private final Weights weights;
  private final Descent descent;
  private final Workers workers;

  /**
   * What a meta-step saw.
   *
   * @param outcomes one for each task, in order
   * @param gradientNorm of the mean meta-gradient, before clipping
   * @param samplingNanos the time that a worker spent drawing tasks, on average
   */
  public record Step(List<Outcome> outcomes, double gradientNorm, long samplingNanos) {}

  private record Partial(NDArray gradient, List<Outcome> outcomes) {
    Partial plus(Partial other) {
      gradient.addi(other.gradient);
      other.gradient.close();
      return new Partial(
          gradient, Stream.concat(outcomes.stream(), other.outcomes.stream()).toList());
    }
  }

  /** Starts from the algorithm's initial state for this seed. */
  public OuterLoop(
      BatchAlgorithm algorithm, Optimizer optimizer, Plan plan, Hardware hardware, long seed) {
    this.algorithm = algorithm;
    this.plan = plan;
    this.seed = seed;
    this.hardware = hardware;
    this.weights =
        new Weights(
            algorithm.init(seed),
            algorithm.frozen(),
            algorithm.averaged(),
            hardware.precision(),
            hardware.deviceOf(0));
    this.workers = new Workers(hardware.workers(), plan.intraOpThreads());
    this.descent = new Descent(weights, optimizer);
  }

  /**
   * Trains on the tasks {@code iteration × size} and the {@code size − 1} after it.
   *
   * @param iteration how many steps came before
   * @throws org.maml4j.DivergedException if a loss or the gradient is not finite; nothing changes
   */
  public Step step(
      long iteration, LongFunction<Task> tasks, int size, double rate, Clipping clipping) {
    int parts = plan.microBatches(size);
    PairwiseSum<Partial> sum = new PairwiseSum<>(parts, Partial::plus);
    LongAdder sampling = new LongAdder();
    try (NDManager sums = Torch.newManager(weights.device())) {
      workers.run(
          parts,
          (part, worker) -> {
            long start = System.nanoTime();
            MicroBatch batch = draw(tasks, iteration, size, part);
            sampling.add(System.nanoTime() - start);
            try (NDManager scope = Torch.newManager(hardware.deviceOf(worker))) {
              Update update = algorithm.step(weights.view(scope), batch);
              sum.offer(
                  part, new Partial(weights.pack(sums, update.gradient()), update.outcomes()));
            }
          });
      Partial total = sum.total();
      if (!total.outcomes().stream().allMatch(outcome -> Double.isFinite(outcome.loss()))) {
        throw Descent.diverged("loss", iteration);
      }
      NDArray gradient = weights.gradientIn(sums, total.gradient());
      double norm = descent.step(gradient, size, iteration, rate, clipping);
      // Until there are enough steps, a plain mean forgets the initial values sooner.
      weights.blend(total.gradient(), size, Math.max(MOMENTUM, 1.0 / (iteration + 1)));
      return new Step(total.outcomes(), norm, sampling.sum() / Math.min(hardware.workers(), parts));
    }
  }

  /**
   * Tests the current state on the tasks {@code 0 … count − 1}, and leaves it as it is.
   *
   * @return for each task, the final outcome; with {@code everyStep}, preceded by those after 0, 1,
   *     … inner steps
   */
  public List<List<Outcome>> evaluate(LongFunction<Task> tasks, int count, boolean everyStep) {
    int parts = plan.microBatches(count);
    AtomicReferenceArray<List<List<Outcome>>> results = new AtomicReferenceArray<>(parts);
    workers.run(
        parts,
        (part, worker) -> {
          MicroBatch batch = draw(tasks, 0, count, part);
          try (NDManager scope = Torch.newManager(hardware.deviceOf(worker))) {
            results.set(part, algorithm.evaluate(weights.view(scope), batch, everyStep));
          }
        });
    List<List<Outcome>> outcomes = new ArrayList<>(count);
    IntStream.range(0, parts).mapToObj(results::get).forEach(outcomes::addAll);
    return outcomes;
  }

  private MicroBatch draw(LongFunction<Task> tasks, long iteration, int size, int part) {
    long first = iteration * size + (long) part * plan.microBatch();
    long end = Math.min(first + plan.microBatch(), (iteration + 1) * size);
    return new MicroBatch(
        seed, iteration, first, LongStream.range(first, end).mapToObj(tasks).toList());
  }

  /** Copies the algorithm's state: the network's parameters and its own, in the run's precision. */
  public Map<String, PlainArray> weights() {
    return weights.toPlain();
  }

  /** Replaces the algorithm's state, or names each tensor that is missing, unknown or misshapen. */
  public void loadWeights(Map<String, PlainArray> values) {
    weights.load(values);
  }

  /** Copies the optimizer's state, under names such as {@code exp_avg/classifier.bias}. */
  public Map<String, PlainArray> optimizerState() {
    return descent.toPlain();
  }

  /** Replaces the optimizer's state, as strictly as {@link #loadWeights}. */
  public void loadOptimizerState(Map<String, PlainArray> state) {
    descent.load(state);
  }

  @Override
  public void close() {
    workers.close();
    descent.close();
    weights.close();
  }
}
