package org.maml4j.experiments.internal.cluster;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.MetaState;

/**
 * A {@link BatchExecutor.Sum} on the Java heap, where it can travel and be added without the
 * engine.
 */
public record PartialSum(PlainArray packed, List<Outcome> outcomes, long samplingNanos) {
  /** Adds the share that follows. IEEE 754 makes this round as libtorch does. */
  public PartialSum plus(PartialSum next) {
    ByteBuffer left = packed.bytes();
    ByteBuffer right = next.packed.bytes();
    ByteBuffer sum = ByteBuffer.allocate(left.capacity()).order(ByteOrder.LITTLE_ENDIAN);
    if (packed.type() == DataType.FLOAT32) {
      for (int i = 0; i < sum.capacity(); i += Float.BYTES) {
        sum.putFloat(i, left.getFloat(i) + right.getFloat(i));
      }
    } else {
      for (int i = 0; i < sum.capacity(); i += Double.BYTES) {
        sum.putDouble(i, left.getDouble(i) + right.getDouble(i));
      }
    }
    return new PartialSum(
        PlainArray.wrap(sum.array(), packed.type(), packed.shape().getShape()),
        Stream.concat(outcomes.stream(), next.outcomes.stream()).toList(),
        samplingNanos + next.samplingNanos);
  }

  /** Takes the sum to where a state is computed on. */
  public BatchExecutor.Sum upload(MetaState state) {
    return new BatchExecutor.Sum(state.upload(packed), outcomes, samplingNanos);
  }
}
