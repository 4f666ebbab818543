package org.maml4j.internal.batches;

import java.util.List;
import org.maml4j.Parameters;

/** A way to carry out a {@link InnerSettings}. All ways give the same answer, up to rounding. */
public interface InnerLoop {
  /** Returns the gradient of the query losses' sum with respect to the starting parameters. */
  Update metaGradient(Parameters start, MicroBatch batch, InnerSettings inner);

  /** Returns each task's final outcome, preceded on request by those before each step. */
  List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, InnerSettings inner, boolean everyStep);
}
