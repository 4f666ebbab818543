package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import org.maml4j.internal.torch.Script;

/** ReLU, in place. It has no curvature, so all three derivatives apply the same mask. */
final class FusedRelu implements FusedLayer {
  private static final Script RULES =
      Script.of(
          """
          def forward(x: Tensor) -> Tensor:
            return x.relu_()

          def mask(t: Tensor, y: Tensor) -> Tensor:
            return torch.threshold_backward(t, y, 0, grad_input=t)
          """);

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDArray y = RULES.run(owner, "forward", x).head();
    return new Pass() {
      @Override
      public NDArray output() {
        return y;
      }

      @Override
      public NDArray backward(NDArray dy) {
        RULES.run(owner, "mask", dy, y).close();
        return dy;
      }

      @Override
      public NDArray tangent(NDArray tx) {
        return backward(tx);
      }

      @Override
      public NDArray tangentBackward(NDArray tdy) {
        return backward(tdy);
      }
    };
  }
}
