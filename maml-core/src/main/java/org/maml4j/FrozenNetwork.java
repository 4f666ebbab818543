package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.internal.Names;

/** Another network, with more of its parameters frozen. */
final class FrozenNetwork implements Network {
  private final Network network;
  private final Set<String> frozen;

  FrozenNetwork(Network network, String... patterns) {
    Set<String> names = Names.matching(List.of(patterns), network.init(0).keySet());
    names.addAll(network.frozen());
    this.network = network;
    this.frozen = Set.copyOf(names);
  }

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

  @Override
  public List<String> norms() {
    return network.norms();
  }

  @Override
  public List<String> warnings() {
    return network.warnings();
  }
}
