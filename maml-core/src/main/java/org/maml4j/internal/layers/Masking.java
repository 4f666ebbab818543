package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/** A layer that zeroes values at random in training, and scales up the rest. */
public interface Masking extends Operation {
  /**
   * What one pass keeps.
   *
   * @param kept a byte for each value, all ones where it is kept
   * @param share what the kept values are divided by
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Mask(byte[] kept, double share) {
    static final byte KEPT = (byte) 255;

    private static final Script SCRIPT =
        Script.of(
            """
            def drop(x: Tensor, mask: Tensor, share: float) -> Tensor:
              return x * mask.div_(share)
            """);
  }

  /** Draws the mask of a batch of this shape, unless this pass drops nothing. */
  @Nullable Mask mask(Context context, Shape batch);

  @Override
  default NDArray forward(Parameters parameters, NDArray x, Context context) {
    Mask mask = mask(context, x.getShape());
    if (mask == null) {
      return Tensors.share(x.getManager(), x);
    }
    PlainArray pixels = PlainArray.wrap(mask.kept(), DataType.UINT8, x.getShape().getShape());
    try (NDArray kept = Tensors.upload(x.getManager(), pixels, x.getDataType())) {
      return Mask.SCRIPT.call(x.getManager(), "drop", x, kept, mask.share()).head();
    }
  }
}
