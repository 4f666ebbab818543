package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.List;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Tensors;

/** A layer whose operands are rounded to bfloat16. Its result has the input's type again. */
record Rounded(Operation layer) implements Operation {
  /** Rounds the layers that multiply. */
  static Operation ifProduct(Operation layer) {
    return layer instanceof Dense || layer instanceof Convolution ? new Rounded(layer) : layer;
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    List<String> names = layer.parameters().stream().map(Declaration::name).toList();
    try (NDManager rounded = x.getManager().newSubManager()) {
      Parameters weights =
          Parameters.of(
              names, Tensors.cast(rounded, parameters.select(names).tensors(), DataType.BFLOAT16));
      NDArray input = Tensors.cast(rounded, List.of(x), DataType.BFLOAT16).head();
      return Tensors.cast(
              x.getManager(), List.of(layer.forward(weights, input, context)), x.getDataType())
          .head();
    }
  }
}
