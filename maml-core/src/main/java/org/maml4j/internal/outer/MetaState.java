package org.maml4j.internal.outer;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;

/**
 * An algorithm's state, with the optimizer's. Many threads may compute micro-batches at it, while
 * none changes it.
 */
public interface MetaState extends AutoCloseable {
  /** What some tasks add up to: their meta-gradient, then what they observed for running means. */
  interface Gradient extends AutoCloseable {
    /** Adds another of the same state, and closes that. */
    void add(Gradient next);

    /**
     * Copies it, in a form that only {@link #upload} need understand, and that adds element by
     * element.
     */
    PlainArray toPlain();

    @Override
    void close();
  }

  /** A micro-batch's gradient, and an outcome for each task. */
  record Part(Gradient gradient, List<Outcome> outcomes) {}

  /** Sums the meta-gradients of a micro-batch. */
  Part step(MicroBatch batch, int worker);

  /** Tests on a micro-batch, as {@link BatchExecutor#evaluate} does. */
  List<List<Outcome>> evaluate(MicroBatch batch, int worker, boolean everyStep);

  /** Takes back a gradient that was summed elsewhere. */
  Gradient upload(PlainArray sum);

  /**
   * Moves the weights down the mean of a summed gradient, unless that is not finite.
   *
   * @param again sums the same tasks once more, at the state as it then is, for a step of several
   *     parts
   * @param iteration how many steps came before
   * @return the mean gradient's norm, before clipping
   */
  double descend(
      Gradient sum,
      Supplier<Gradient> again,
      int count,
      long iteration,
      double rate,
      Clipping clipping);

  /** Copies the algorithm's state, in the run's precision. */
  Map<String, PlainArray> weights();

  /** Replaces the algorithm's state, or names each tensor that is missing, unknown or misshapen. */
  void loadWeights(Map<String, PlainArray> values);

  /** Copies the optimizer's state, under names such as {@code exp_avg/classifier.bias}. */
  Map<String, PlainArray> optimizerState();

  /** Replaces the optimizer's state, as strictly as {@link #loadWeights}. */
  void loadOptimizerState(Map<String, PlainArray> state);

  @Override
  void close();
}
