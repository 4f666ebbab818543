package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import org.maml4j.internal.torch.Script;

/** A fixed linear map from images to features. Tangents follow the same two rules as values. */
record FusedLinear(Script rules) implements FusedLayer {
  static final FusedLinear FLATTEN =
      new FusedLinear(
          Script.of(
              """
              def forward(x: Tensor) -> Tensor:
                return x.permute([0, 3, 1, 2]).contiguous().view([x.size(0), -1])

              def backward(dy: Tensor, shape: List[int]) -> Tensor:
                return dy.view([shape[0], shape[3], shape[1], shape[2]]).permute([0, 2, 3, 1]).contiguous()
              """));

  static final FusedLinear SPATIAL_MEAN =
      new FusedLinear(
          Script.of(
              """
              def forward(x: Tensor) -> Tensor:
                return x.mean([1, 2])

              def backward(dy: Tensor, shape: List[int]) -> Tensor:
                return (dy / (shape[1] * shape[2])).view([shape[0], 1, 1, -1]).expand(shape).contiguous()
              """));

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDArray y = rules.run(owner, "forward", x).head();
    return new Pass() {
      @Override
      public NDArray output() {
        return y;
      }

      @Override
      public NDArray backward(NDArray dy) {
        return rules.run(owner, "backward", dy, x.getShape().getShape()).head();
      }

      @Override
      public NDArray tangent(NDArray tx) {
        return rules.run(owner, "forward", tx).head();
      }

      @Override
      public NDArray tangentBackward(NDArray tdy) {
        return backward(tdy);
      }
    };
  }
}
