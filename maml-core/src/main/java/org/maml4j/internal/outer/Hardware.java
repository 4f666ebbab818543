package org.maml4j.internal.outer;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.List;
import org.maml4j.internal.Require;

/**
 * What a run computes on.
 *
 * @param devices the workers take these in turn; the first also holds the weights and the optimizer
 * @param precision the type of the weights: {@code FLOAT32} or {@code FLOAT64}
 * @param workers the threads that take micro-batches
 */
public record Hardware(List<Device> devices, DataType precision, int workers) {
  /** Checks the numbers. */
  public Hardware {
    Require.positive("The number of devices", devices.size());
    Require.positive("The number of workers", workers);
  }

  /** Puts all workers on one device. */
  public Hardware(Device device, DataType precision, int workers) {
    this(List.of(device), precision, workers);
  }

  Device deviceOf(int worker) {
    return devices.get(worker % devices.size());
  }
}
