package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.Map;
import org.maml4j.internal.torch.Script;

/** A dense layer's bias, added in place. */
final class FusedBias implements FusedLayer {
  private static final Script RULES =
      Script.of(
          """
          def forward(z: Tensor, bias: Tensor) -> Tensor:
            return z.add_(bias)

          def backward(dz: Tensor) -> Tensor:
            return dz.sum([0])
          """);

  private final TaskParameter bias;

  FusedBias(String name, GroupSetup setup) {
    this.bias = new TaskParameter(name, setup);
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDArray z = RULES.run(owner, "forward", x, bias.at(phase.step())).head();
    return new Pass() {
      @Override
      public NDArray output() {
        return z;
      }

      @Override
      public NDArray backward(NDArray dz) {
        bias.receive(RULES.run(owner, "backward", dz).head(), phase);
        return dz;
      }

      @Override
      public NDArray tangent(NDArray tx) {
        return RULES.run(owner, "forward", tx, bias.direction()).head();
      }

      @Override
      public NDArray tangentBackward(NDArray tdz) {
        bias.correct(RULES.run(owner, "backward", tdz).head());
        return tdz;
      }
    };
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    bias.collect(owner, gradient);
  }
}
