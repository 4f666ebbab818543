package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/** Dropout whose mask follows from the context, and not from libtorch's global generator. */
public record Dropout(String name, double rate) implements Operation {
  private static final byte KEPT = (byte) 255;
  private static final Script SCRIPT =
      Script.of(
          """
          def drop(x: Tensor, mask: Tensor, share: float) -> Tensor:
            return x * mask.div_(share)
          """);

  /** Checks the rate. */
  public Dropout {
    Require.fraction("The dropout rate", rate);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    byte[] kept = kept(context, Math.toIntExact(x.size()));
    if (kept == null) {
      return Tensors.share(x.getManager(), x);
    }
    PlainArray pixels = PlainArray.wrap(kept, DataType.UINT8, x.getShape().getShape());
    try (NDArray mask = Tensors.upload(x.getManager(), pixels, x.getDataType())) {
      return SCRIPT.call(x.getManager(), "drop", x, mask, 1 - rate).head();
    }
  }

  /** Draws a byte for each value, all ones where it is kept, unless this pass drops nothing. */
  public byte @Nullable [] kept(Context context, int count) {
    if (!context.isTraining() || rate == 0) {
      return null;
    }
    UniformRandomProvider random = Seeds.generator(context.seed(name), "mask");
    byte[] kept = new byte[count];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = random.nextFloat() < rate ? 0 : KEPT;
    }
    return kept;
  }
}
