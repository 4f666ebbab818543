package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import org.maml4j.Context.Normalizer;

/**
 * A normalizer that chooses its statistics by shapes alone, so that a pass without tensors can ask
 * it.
 */
@FunctionalInterface
public interface NormRule extends Normalizer {
  /** Chooses for the values {@code [example, channel, …]} of a layer. It may warn or refuse. */
  NormSource source(String layer, int step, Shape values);

  @Override
  @SuppressWarnings("FunctionalInterfaceMethodChanged") // A rule is never cast from a lambda.
  default NDArray normalize(
      String layer, int step, NDArray x, NDArray scale, NDArray shift, double epsilon) {
    return BatchNorm.by(source(layer, step, x.getShape()))
        .normalize(layer, step, x, scale, shift, epsilon);
  }

  /** Returns this rule, while the whole batch's statistics go to an observer. */
  default NormRule observed(BatchNorm.Observer observer) {
    return (layer, step, values) -> source(layer, step, values).heardBy(observer);
  }
}
