package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function of named parameters, in two parts: a body that makes features and a head that makes
 * outputs. It holds no weights and no other state, so adapted weights are simply other parameters,
 * and many threads can use one network.
 */
public interface Network {
  /** Returns the initial value of every parameter, in a fixed order, from the seed alone. */
  Map<String, PlainArray> init(long seed);

  /** Maps inputs {@code [example, …]} to features {@code [example, feature]}. */
  NDArray body(Parameters parameters, NDArray x, Context context);

  /** Maps features to outputs {@code [example, output]}. Without a head, they are the same. */
  default NDArray head(Parameters parameters, NDArray features, Context context) {
    return features;
  }

  /** Runs the body, then the head. */
  default NDArray forward(Parameters parameters, NDArray x, Context context) {
    return head(parameters, body(parameters, x, context), context);
  }

  /** Returns the names of the parameters that neither the inner nor the outer loop may change. */
  default Set<String> frozen() {
    return Set.of();
  }

  /**
   * Names the layers that call {@link Context#normalize}. Each has the parameters {@code
   * NAME.weight} and {@code NAME.bias}.
   */
  default List<String> norms() {
    return List.of();
  }

  /** Returns what a run should tell its user, such as that the results will not repeat. */
  default List<String> warnings() {
    return List.of();
  }

  /** Returns this network with more parameters frozen, such as {@code "features.0.*"}. */
  default Network freeze(String... patterns) {
    return new FrozenNetwork(this, patterns);
  }
}
