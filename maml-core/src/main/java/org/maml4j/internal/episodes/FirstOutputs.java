package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.internal.Wrapper;

/** Another network with only its first outputs, so that the rest take no share of a softmax. */
public record FirstOutputs(Network network, long count) implements Wrapper {
  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return cut(network.head(parameters, features, context));
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return cut(network.forward(parameters, x, context));
  }

  private NDArray cut(NDArray outputs) {
    return count < outputs.getShape().tail()
        ? outputs.split(new long[] {count}, 1).head()
        : outputs;
  }
}
