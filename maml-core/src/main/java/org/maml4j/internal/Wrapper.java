package org.maml4j.internal;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/** A network that is like another in all but the head, and whatever else it overrides. */
public interface Wrapper extends Network {
  /** Returns the other network. */
  Network network();

  /** Returns the network that wraps no other. */
  static Network innermost(Network network) {
    return network instanceof Wrapper wrapper ? innermost(wrapper.network()) : network;
  }

  @Override
  default Map<String, PlainArray> init(long seed) {
    return network().init(seed);
  }

  @Override
  default NDArray body(Parameters parameters, NDArray x, Context context) {
    return network().body(parameters, x, context);
  }

  @Override
  default Set<String> frozen() {
    return network().frozen();
  }

  @Override
  default List<String> norms() {
    return network().norms();
  }

  @Override
  default List<String> warnings() {
    return network().warnings();
  }

  @Override
  default Map<String, PlainArray> buffers() {
    return network().buffers();
  }
}
