package org.maml4j.internal.batches;

import java.util.List;
import org.maml4j.Parameters;
import org.maml4j.internal.episodes.BatchAlgorithm;

/** A way to carry out a {@link InnerSettings}. All ways give the same answer, up to rounding. */
public interface InnerLoop {
  /** Returns the gradient of the query losses' sum with respect to the starting parameters. */
  Update metaGradient(Parameters start, MicroBatch batch, InnerSettings inner);

  /** Returns what {@link BatchAlgorithm#evaluate} does. */
  List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, InnerSettings inner, boolean everyStep);
}
