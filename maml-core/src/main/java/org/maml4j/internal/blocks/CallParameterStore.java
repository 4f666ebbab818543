package org.maml4j.internal.blocks;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.nn.Parameter;
import ai.djl.training.ParameterStore;
import org.jspecify.annotations.Nullable;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/** Gives a block a pass's weights in place of its own. What it writes into them is lost. */
final class CallParameterStore extends ParameterStore {
  // libtorch itself forbids writing into a meta-parameter that needs a gradient.
  private static final Script SCRIPT =
      Script.of(
          """
          def lend(x: Tensor) -> Tensor:
            return x if x.requires_grad else torch.clone(x)
          """);

  private final BlockWeights inventory;
  private final Parameters parameters;

  CallParameterStore(NDManager owner, BlockWeights inventory, Parameters parameters) {
    super(owner, false);
    this.inventory = inventory;
    this.parameters = parameters;
  }

  @Override
  public @Nullable NDArray getValue(
      @Nullable Parameter parameter, Device device, boolean training) {
    if (parameter == null) {
      return null;
    }
    PlainArray buffer = inventory.buffer(parameter);
    return buffer != null
        ? Tensors.upload(getManager(), buffer, parameters.tensors().get(0).getDataType())
        : SCRIPT.call(getManager(), "lend", parameters.get(inventory.name(parameter))).head();
  }
}
