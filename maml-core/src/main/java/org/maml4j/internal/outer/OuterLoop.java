package org.maml4j.internal.outer;

import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.Outcome;

/**
 * Holds an algorithm's state and moves it one meta-step at a time, handing each meta-batch to a
 * {@link BatchExecutor}. It knows tasks only by their numbers. Use it from one thread.
 */
public final class OuterLoop implements AutoCloseable {
  private final Plan plan;
  private final MetaState state;
  private BatchExecutor executor;

  /**
   * What a meta-step saw.
   *
   * @param outcomes one for each task, in order
   * @param gradientNorm of the mean meta-gradient, before clipping
   * @param samplingNanos the time that a worker spent drawing tasks, on average
   */
  public record Step(List<Outcome> outcomes, double gradientNorm, long samplingNanos) {}

  /** Starts from the algorithm's initial state for this seed, with threads as its executor. */
  public OuterLoop(Computation computation, Plan plan, long seed) {
    this.plan = plan;
    this.state = computation.open(computation.init(seed));
    this.executor = new Threads(computation, plan, seed);
  }

  /** Hands the work to another executor, which is given the present one and must close it. */
  public void delegate(UnaryOperator<BatchExecutor> hire) {
    executor = hire.apply(executor);
  }

  /** Returns how many tasks keep the whole executor busy. */
  public long capacity() {
    return (long) executor.size() * plan.microBatch();
  }

  /**
   * Trains on the tasks {@code iteration × size} and the {@code size − 1} after it.
   *
   * @param iteration how many steps came before
   * @throws org.maml4j.DivergedException if a loss or the gradient is not finite; nothing changes
   */
  public Step step(
      long iteration, LongFunction<Task> tasks, int size, double rate, Clipping clipping) {
    TaskRange range = new TaskRange(iteration, iteration * size, size);
    BatchExecutor.Sum total = executor.sum(state, tasks, range);
    Supplier<MetaState.Gradient> again = () -> executor.sum(state, tasks, range).gradient();
    try (MetaState.Gradient gradient = total.gradient()) {
      if (!total.outcomes().stream().allMatch(outcome -> Double.isFinite(outcome.loss()))) {
        throw Descent.diverged("loss", iteration);
      }
      double norm = state.descend(gradient, again, size, iteration, rate, clipping);
      int busy = Math.min(executor.size(), plan.microBatches(size));
      return new Step(total.outcomes(), norm, total.samplingNanos() / busy);
    }
  }

  /**
   * Tests the current state on the tasks {@code 0 … count − 1}, and leaves it as it is.
   *
   * @return for each task, the final outcome; with {@code everyStep}, preceded by those after 0, 1,
   *     … inner steps
   */
  public List<List<Outcome>> evaluate(LongFunction<Task> tasks, int count, boolean everyStep) {
    return evaluate(tasks, 0, count, everyStep);
  }

  /** Tests likewise on the task {@code first} and the {@code count − 1} after it. */
  public List<List<Outcome>> evaluate(
      LongFunction<Task> tasks, long first, int count, boolean everyStep) {
    return executor.evaluate(state, tasks, new TaskRange(0, first, count), everyStep);
  }

  /** Copies the algorithm's state: the network's parameters and its own, in the run's precision. */
  public Map<String, PlainArray> weights() {
    return state.weights();
  }

  /** Replaces the algorithm's state, or names each tensor that is missing, unknown or misshapen. */
  public void loadWeights(Map<String, PlainArray> values) {
    state.loadWeights(values);
  }

  /** Copies the optimizer's state, under names such as {@code exp_avg/classifier.bias}. */
  public Map<String, PlainArray> optimizerState() {
    return state.optimizerState();
  }

  /** Replaces the optimizer's state, as strictly as {@link #loadWeights}. */
  public void loadOptimizerState(Map<String, PlainArray> values) {
    state.loadOptimizerState(values);
  }

  @Override
  public void close() {
    executor.close();
    state.close();
  }
}
