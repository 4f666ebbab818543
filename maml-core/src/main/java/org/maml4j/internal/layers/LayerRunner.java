package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Optional;
import org.maml4j.Context;
import org.maml4j.Parameters;

/**
 * A context's normalizer that can also run whole chains of built-in layers, in place of autograd.
 */
public interface LayerRunner {

  /** Returns what {@link Operation#chain} would, unless it leaves these to autograd. */
  Optional<NDArray> run(List<Operation> layers, Parameters parameters, NDArray x, Context context);

  /** Offers layers to the context's runner, if it has one. */
  static Optional<NDArray> offer(
      List<Operation> layers, Parameters parameters, NDArray x, Context context) {
    return context.normalizer() instanceof LayerRunner runner
        ? runner.run(layers, parameters, x, context)
        : Optional.empty();
  }
}
