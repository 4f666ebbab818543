package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.nn.Block;
import ai.djl.nn.ParameterList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.torch.DjlMember;
import org.maml4j.internal.torch.Tensors;

/**
 * DJL's {@code BatchNorm}.
 *
 * @param stored the mean and variance to use, or none if the context chooses
 */
record BatchNormStage(String scale, String shift, int axis, double epsilon, List<PlainArray> stored)
    implements Stage {
  static BatchNormStage of(Block block, BlockWeights inventory, boolean keepsStatistics) {
    int axis = DjlMember.NORM_AXIS.read(block);
    ParameterList own = block.getDirectParameters();
    return new BatchNormStage(
        inventory.name(own.get("gamma")),
        inventory.name(own.get("beta")),
        axis == -1 ? 1 : axis, // As DJL's PyTorch engine reads it.
        DjlMember.NORM_EPSILON.<Float>read(block),
        keepsStatistics
            ? Stream.of("runningMean", "runningVar")
                .map(name -> Objects.requireNonNull(inventory.buffer(own.get(name))))
                .toList()
            : List.of());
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
        NDArray y = context(pass, gamma.getDataType()).normalize(name(), x, gamma, beta, epsilon)) {
      return new NDList(y.swapAxes(1, axis));
    }
  }

  private Context context(BlockCall pass, DataType type) {
    if (stored.isEmpty()) {
      return pass.context();
    }
    NDList moments = new NDList();
    stored.forEach(moment -> moments.add(Tensors.upload(pass.manager(), moment, type)));
    return pass.context().with(BatchNorm.byGiven((layer, step) -> moments));
  }
}
