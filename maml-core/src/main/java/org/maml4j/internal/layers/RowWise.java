package org.maml4j.internal.layers;

import org.maml4j.Network;
import org.maml4j.internal.Wrapper;

/**
 * A network in which examples affect each other only through {@link org.maml4j.Context#normalize}.
 */
public interface RowWise extends Network {
  /** Tells whether a network is known to be of this kind. */
  static boolean is(Network network) {
    return network instanceof RowWise
        || (network instanceof Wrapper wrapper && is(wrapper.network()));
  }
}
