package org.maml4j.spec;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.Algorithm;
import org.maml4j.InputException;

/**
 * The declaration of a method for {@code --algorithm}.
 *
 * <pre>{@code
 * MethodSpec.of("mine", run -> new Mine(run.get(SOFTNESS)))
 *     .with(Trait.INNER_STEPS)
 *     .option(SOFTNESS)
 *     .prefer("meta-batch-size", 8, When.ON_IMAGES);
 * }</pre>
 */
public final class MethodSpec extends Spec<MethodSpec> {
  private Function<Request, Algorithm> factory;

  /** What an algorithm is built for. Runs implement it, and later versions add to it. */
  public interface Request extends Algorithm.Setup, Hyperparameter.Values {
    /** Names the parameters that only the network's head uses; none if the method is headless. */
    List<String> head();

    /** Returns how many features the network's body makes of an example. */
    long features();

    /**
     * Returns their shape {@code [channel, row, column]} if built-in layers end by flattening a
     * map. Otherwise each feature is a channel of one position.
     */
    default Shape featureMap() {
      return new Shape(features(), 1, 1);
    }

    /** Returns the training classes as rising indices into the data set; none in prediction. */
    List<Integer> classes();

    /**
     * Returns the iteration at which the schedule ends, for a method with {@link Trait#HORIZON}.
     */
    int horizon();

    /** Tells whether the outer step is known to be plain, unclipped SGD at a rate of 1 or less. */
    default boolean interpolates() {
      return false;
    }
  }

  private MethodSpec(String name, Function<Request, Algorithm> factory) {
    super(name);
    this.factory = factory;
  }

  /** Declares a method. The factory may refuse a run with an {@link InputException}. */
  public static MethodSpec of(String name, Function<Request, Algorithm> factory) {
    return new MethodSpec(name, factory);
  }

  /**
   * Declares a variant, which has this one's traits, options and defaults, and is given its
   * algorithm. If that has an {@code init} or a {@code metaGradient} of its own, so must the
   * variant.
   */
  public MethodSpec wrap(String name, BiFunction<Algorithm, Request, Algorithm> variant) {
    MethodSpec copy = named(name);
    copy.factory =
        run -> {
          Algorithm wrapped = create(run);
          Algorithm own = variant.apply(wrapped, run);
          for (String method : List.of("init", "metaGradient")) {
            if (overrides(wrapped, method) && !overrides(own, method)) {
              throw new InputException(
                  "%s wraps %s but leaves out its %s, so it would train another method. Override %s, if only to call the wrapped one."
                      .formatted(name, this, method, method));
            }
          }
          return own;
        };
    return copy;
  }

  private static boolean overrides(Algorithm algorithm, String method) {
    return Stream.of(algorithm.getClass().getMethods())
        .noneMatch(m -> m.getName().equals(method) && m.getDeclaringClass() == Algorithm.class);
  }

  /** Builds the algorithm. */
  public Algorithm create(Request run) {
    return factory.apply(run);
  }
}
