package org.maml4j.internal.layers;

import ai.djl.ndarray.NDList;
import org.jspecify.annotations.Nullable;

/**
 * Where one norm takes its mean and variance from.
 *
 * @param rows the leading examples that give them, or 0 for all
 * @param given constant ones, which come before that
 * @param observer hears of the whole batch's
 */
public record NormSource(long rows, @Nullable NDList given, BatchNorm.@Nullable Observer observer) {
  /** The batch's own statistics. */
  public static final NormSource BATCH = new NormSource(0, null, null);

  /** Returns this source with another observer, or none. */
  public NormSource heardBy(BatchNorm.@Nullable Observer other) {
    return new NormSource(rows, given, other);
  }
}
