package org.maml4j.internal.layers;

import ai.djl.ndarray.types.Shape;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;

/** Dropout whose mask follows from the context, and not from libtorch's global generator. */
public record Dropout(String name, double rate) implements Masking {
  /** Checks the rate. */
  public Dropout {
    Require.fraction("The dropout rate", rate);
  }

  @Override
  public @Nullable Mask mask(Context context, Shape batch) {
    if (!context.isTraining() || rate == 0) {
      return null;
    }
    UniformRandomProvider random = Seeds.generator(context.seed(name), "mask");
    byte[] kept = new byte[Math.toIntExact(batch.size())];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = random.nextFloat() < rate ? 0 : Mask.KEPT;
    }
    return new Mask(kept, 1 - rate);
  }
}
