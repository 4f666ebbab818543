package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.function.BiFunction;
import org.maml4j.internal.Wrapper;

/** A network's body under another head. */
record OtherHead(Network network, BiFunction<Parameters, NDArray, NDArray> other)
    implements Wrapper {
  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return other.apply(parameters, features);
  }
}
