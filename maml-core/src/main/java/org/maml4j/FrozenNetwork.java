package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Set;
import org.maml4j.internal.Names;
import org.maml4j.internal.Wrapper;

/** Another network, with more of its parameters frozen. */
final class FrozenNetwork implements Wrapper {
  private final Network network;
  private final Set<String> frozen;

  FrozenNetwork(Network network, String... patterns) {
    Set<String> names = Names.matching(List.of(patterns), network.init(0).keySet());
    names.addAll(network.frozen());
    this.network = network;
    this.frozen = Set.copyOf(names);
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return network.head(parameters, features, context);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return network.forward(parameters, x, context);
  }

  @Override
  public Set<String> frozen() {
    return frozen;
  }
}
