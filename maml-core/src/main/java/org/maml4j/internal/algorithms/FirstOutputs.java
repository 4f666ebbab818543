package org.maml4j.internal.algorithms;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/** Another network with only its first outputs, so that the rest take no share of a softmax. */
public record FirstOutputs(Network network, long count) implements Network {
  @Override
  public Map<String, PlainArray> init(long seed) {
    return network.init(seed);
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return network.body(parameters, x, context);
  }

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

  @Override
  public Set<String> frozen() {
    return network.frozen();
  }

  @Override
  public List<String> norms() {
    return network.norms();
  }
}
