package org.maml4j.experiments.internal.options;

/** What an option has to do with a run's identity. */
public enum Role {
  /** Changes what is learned, so it enters the signature. */
  SIGNATURE,
  /** Says how far to train. */
  LENGTH,
  /** Changes only the rounding. */
  PLAN,
  /** Changes how weights are judged, but not the weights. */
  TESTING,
  /** Paths, threads and logging. */
  ENVIRONMENT
}
