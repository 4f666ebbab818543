package org.maml4j.internal.outer;

import java.util.Map;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.torch.Allocator;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Optimizer;

/** Any algorithm, on libtorch. */
public record TorchComputation(BatchAlgorithm algorithm, Optimizer optimizer, Hardware hardware)
    implements Computation {
  /** Tunes the allocator for steps that repeat. */
  public TorchComputation {
    Allocator.keepFreedMemory();
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    return algorithm.init(seed);
  }

  @Override
  public MetaState open(Map<String, PlainArray> values) {
    return new TorchState(this, values);
  }

  @Override
  public int workers() {
    return hardware.workers();
  }

  @Override
  public int useThreads(int count) {
    return Torch.useThreads(count);
  }
}
