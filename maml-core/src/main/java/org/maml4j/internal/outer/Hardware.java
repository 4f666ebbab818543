package org.maml4j.internal.outer;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import org.maml4j.internal.Require;

/**
 * What a run computes on.
 *
 * @param precision the type of the weights: {@code FLOAT32} or {@code FLOAT64}
 * @param workers the threads that take micro-batches
 */
public record Hardware(Device device, DataType precision, int workers) {
  /** Checks the number of workers. */
  public Hardware {
    Require.positive("The number of workers", workers);
  }
}
