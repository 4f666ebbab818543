package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import org.maml4j.internal.Require;
import org.maml4j.internal.Targets;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/** The usual losses, as means over the examples. Any other differentiable scalar serves as well. */
public final class Losses {
  private static final Script SCRIPT =
      Script.of(
          """
          def cross_entropy(logits: Tensor, labels: Tensor, smoothing: float) -> Tensor:
            return torch.cross_entropy_loss(logits, labels, None, 1, -100, smoothing)

          def squared_error(outputs: Tensor, targets: Tensor) -> Tensor:
            return torch.mse_loss(outputs, targets.view_as(outputs), 1)
          """);

  private Losses() {}

  /** The cross-entropy of logits {@code [example, way]} with int64 labels {@code [example]}. */
  public static NDArray crossEntropy(NDArray logits, PlainArray labels) {
    return crossEntropy(logits, labels, 0);
  }

  /** The cross-entropy with labels of which a share, {@code smoothing}, is spread over all ways. */
  public static NDArray crossEntropy(NDArray logits, PlainArray labels, double smoothing) {
    Require.fraction("Label smoothing", smoothing);
    Targets.checkLabels(shapeOf(logits), labels);
    try (NDArray target = Tensors.upload(logits.getManager(), labels, DataType.INT64)) {
      return SCRIPT.call(logits.getManager(), "cross_entropy", logits, target, smoothing).head();
    }
  }

  /** The mean squared error of outputs {@code [example, output]} from targets of that size. */
  public static NDArray meanSquaredError(NDArray outputs, PlainArray targets) {
    Targets.checkValues(shapeOf(outputs), targets);
    try (NDArray target = Tensors.upload(outputs.getManager(), targets, outputs.getDataType())) {
      return SCRIPT.call(outputs.getManager(), "squared_error", outputs, target).head();
    }
  }

  private static Shape shapeOf(NDArray outputs) {
    DataType type = Tensors.requireOpen("The tensor of outputs", outputs).getDataType();
    if (!type.isFloating()) {
      throw new InputException(
          "A loss needs the network's real outputs, but got %s, as labels or argMax are. Give what forward() returns."
              .formatted(type));
    }
    return outputs.getShape();
  }
}
