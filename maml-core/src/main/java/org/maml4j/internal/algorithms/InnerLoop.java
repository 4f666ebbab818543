package org.maml4j.internal.algorithms;

import java.util.List;
import org.maml4j.Parameters;

/** A way to carry out a {@link Protocol}. All ways give the same answer, up to rounding. */
public interface InnerLoop {
  /** Returns the gradient of the query losses' sum with respect to the starting parameters. */
  Update metaGradient(Parameters start, MicroBatch batch, Protocol protocol);

  /** Returns what {@link BatchAlgorithm#evaluate} does. */
  List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, Protocol protocol, boolean everyStep);
}
