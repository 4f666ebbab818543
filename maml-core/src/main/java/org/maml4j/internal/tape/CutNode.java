package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Vectors;

/**
 * Tensors as they are, behind which autograd stops. Without it each step's walk would cover all
 * earlier steps.
 */
final class CutNode extends TapeNode {
  private final NDList inputs;

  private CutNode(List<NDArray> tensors) {
    this.inputs = hold(manager, tensors);
  }

  static NDList of(NDManager owner, List<NDArray> tensors) {
    NDArray whole = Vectors.join(owner, tensors);
    NDArray copy = tensors.size() == 1 ? whole.duplicate() : whole;
    try (NDArray result = new CutNode(tensors).publish(owner, copy)) {
      return Vectors.split(owner, result, tensors);
    }
  }

  @Override
  List<NDArray> inputs() {
    return inputs;
  }

  @Override
  void pull(Backpropagation walk, @Nullable NDArray cotangent) {
    walk.seedAll(inputs, Objects.requireNonNull(cotangent));
  }
}
