package org.maml4j.internal.tape;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The passes whose activations are on Java's heap. Past a third of it, the oldest give way. */
final class KeptPasses {
  private static final Map<ForwardNode, Long> BYTES = new LinkedHashMap<>();
  private static long total;

  private KeptPasses() {}

  static synchronized void add(ForwardNode node, long bytes) {
    BYTES.put(node, bytes);
    total += bytes;
  }

  static synchronized void remove(ForwardNode node) {
    total -= Objects.requireNonNull(BYTES.remove(node));
  }

  /** Must be called with no node locked, as it locks those of other threads. */
  static void makeRoom() {
    for (ForwardNode node = surplus(); node != null; node = surplus()) {
      node.release();
    }
  }

  private static synchronized @Nullable ForwardNode surplus() {
    return total > Runtime.getRuntime().maxMemory() / 3 ? BYTES.keySet().iterator().next() : null;
  }
}
