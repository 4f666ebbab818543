package org.maml4j.internal.outer;

import java.util.Map;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.simd.SimdLoop;

/** MAML's plain steps, on our own kernels. It never loads libtorch. */
public record SimdComputation(
    SimdLoop loop,
    InnerSettings training,
    InnerSettings testing,
    OptimizerSettings optimizer,
    int workers)
    implements Computation {
  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> weights = loop.network().init(seed);
    // A mistyped pattern is reported here, before any training.
    training.adaptation().adapted(loop.network(), weights.keySet());
    return weights;
  }

  @Override
  public MetaState open(Map<String, PlainArray> values) {
    return new SimdState(this, values);
  }

  @Override
  public int useThreads(int count) {
    return 1;
  }
}
