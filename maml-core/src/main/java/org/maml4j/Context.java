package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.OptionalLong;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.layers.SingleValues;

/**
 * What a forward pass needs besides parameters and inputs, so that a {@link Network} hides no
 * state: training or not, the inner step, a random key, and which statistics to normalise with.
 */
public final class Context {
  private final boolean training;
  private final long key;
  private final int step;
  private final Normalizer normalizer;
  private final OptionalLong iteration;

  /** Carries out {@link Context#normalize}, with statistics of its own choosing. */
  @FunctionalInterface
  public interface Normalizer {
    /** Normalises the input of a layer, at the weights after {@code step} inner steps. */
    NDArray normalize(
        String layer, int step, NDArray x, NDArray scale, NDArray shift, double epsilon);
  }

  private Context(
      boolean training, long key, int step, Normalizer normalizer, OptionalLong iteration) {
    this.training = training;
    this.key = key;
    this.step = step;
    this.normalizer = normalizer;
    this.iteration = iteration;
  }

  /** Returns a context for meta-training, whose randomness follows from the key. */
  public static Context training(long key) {
    return new Context(true, key, 0, SingleValues.REFUSED, OptionalLong.empty());
  }

  /** Returns a context for testing, in which layers such as dropout do nothing. */
  public static Context testing() {
    return new Context(false, 0, 0, SingleValues.REFUSED, OptionalLong.empty());
  }

  /**
   * Returns the context of one forward pass.
   *
   * @param pass how many passes came before at these weights
   */
  Context forPass(int pass, int step) {
    int total = this.step + step;
    return new Context(training, Seeds.ofPass(key, total, pass), total, normalizer, iteration);
  }

  /** Returns the context for a learner whose starting weights are already this many steps on. */
  public Context afterSteps(int steps) {
    return new Context(training, key, step + steps, normalizer, iteration);
  }

  /** Returns this context with other statistics than each batch's own. */
  public Context with(Normalizer normalizer) {
    return new Context(training, key, step, normalizer, iteration);
  }

  /** Returns this context in an iteration of the outer loop, counted from 0. */
  public Context inIteration(long number) {
    return new Context(training, key, step, normalizer, OptionalLong.of(number));
  }

  /** Returns the iteration of a run's training, for a layer with a schedule; else nothing. */
  public OptionalLong iteration() {
    return iteration;
  }

  /** Returns what carries out {@link #normalize}. */
  public Normalizer normalizer() {
    return normalizer;
  }

  /** Returns what becomes of a norm over one value. Another normalizer answers for itself. */
  SingleValues singleValues() {
    return normalizer instanceof SingleValues own ? own : SingleValues.IGNORED;
  }

  /** Tells whether this pass is part of meta-training. */
  public boolean isTraining() {
    return training;
  }

  /** Returns how many inner steps led to the parameters of this pass. */
  public int step() {
    return step;
  }

  /** Returns a seed that is the same whenever this pass is repeated, for a layer's random mask. */
  public long seed(String layer) {
    return Seeds.generator(key, layer).nextLong();
  }

  /**
   * Batch normalisation of {@code [example, channel, …]}: with the batch's own statistics, the
   * support set's or running ones, as the pass asks.
   *
   * @param layer one of {@link Network#norms}
   */
  public NDArray normalize(String layer, NDArray x, NDArray scale, NDArray shift, double epsilon) {
    Shape shape = x.getShape();
    if (shape.dimension() < 2 || shape.get(1) != scale.size()) {
      throw new InputException(
          "The norm %s has %d channels, but got the shape %s. Give it [example, channel, …]."
              .formatted(layer, scale.size(), shape));
    }
    return normalizer.normalize(layer, step, x, scale, shift, epsilon);
  }
}
