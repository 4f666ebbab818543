package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.nn.Block;
import org.maml4j.internal.torch.DjlMember;

/** DJL's {@code BatchNorm}, with the statistics that the context chooses. */
record BatchNormStage(String scale, String shift, int axis, double epsilon) implements Stage {
  static BatchNormStage of(Block block, BlockWeights inventory) {
    int axis = DjlMember.NORM_AXIS.read(block);
    return new BatchNormStage(
        inventory.name(block.getDirectParameters().get("gamma")),
        inventory.name(block.getDirectParameters().get("beta")),
        axis == -1 ? 1 : axis, // As DJL's PyTorch engine reads it.
        DjlMember.NORM_EPSILON.<Float>read(block));
  }

  /** Returns the layer's name, which a shared one has in all its places. */
  String name() {
    return scale.substring(0, scale.lastIndexOf('.'));
  }

  @Override
  public NDList forward(BlockCall pass, NDList inputs) {
    NDArray gamma = pass.parameters().get(scale);
    NDArray beta = pass.parameters().get(shift);
    try (NDArray x = inputs.singletonOrThrow().swapAxes(1, axis);
        NDArray y = pass.context().normalize(name(), x, gamma, beta, epsilon)) {
      return new NDList(y.swapAxes(1, axis));
    }
  }
}
