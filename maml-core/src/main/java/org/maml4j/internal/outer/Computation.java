package org.maml4j.internal.outer;

import java.util.Map;
import org.maml4j.PlainArray;

/**
 * An algorithm and its outer optimizer on some kernels: libtorch's, or our own. It holds no state.
 */
public interface Computation {
  /** Returns the initial state: the network's parameters, and any of the algorithm's own. */
  Map<String, PlainArray> init(long seed);

  /** Takes such values to where they are computed on. */
  MetaState open(Map<String, PlainArray> values);

  /** Returns how many threads take micro-batches. */
  int workers();

  /** Sets the threads inside the calling thread's operations, and returns their previous number. */
  int useThreads(int count);
}
