package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.torch.Script;

/**
 * A group's examples, laid out as the first fused layer takes them.
 *
 * @param all the support set, then the queries; the other two are views of it
 */
record Inputs(NDArray all, NDArray support, NDArray queries) {
  private static final Script INPUT =
      Script.of(
          """
          def cut(x: Tensor, n: int) -> Tuple[Tensor, Tensor]:
            return x[:n], x[n:]

          def rows(x: Tensor) -> Tensor:
            return x.view([x.size(0), -1])

          def pixels(x: Tensor) -> Tensor:
            return x.flatten(1, 2).permute([0, 2, 3, 1]).contiguous()

          def patches(x: Tensor, stride: int) -> Tensor:
            windows = torch.constant_pad_nd(x[:, :, 0], [1, 1, 1, 1]).unfold(2, 3, stride).unfold(3, 3, stride)
            return windows.permute([4, 5, 0, 1, 2, 3]).reshape([9, x.size(0), windows.size(2), -1]).permute([1, 2, 3, 0])
          """);

  /** Takes over a tensor {@code [example, task, …]}. */
  static Inputs of(NDArray raw, long supportRows, Operation first) {
    try (raw) {
      NDArray all;
      if (!(first instanceof Convolution convolution)) {
        all = INPUT.run(raw.getManager(), "rows", raw).head();
      } else if (FusedLayers.readsPatches(convolution)) {
        all = INPUT.run(raw.getManager(), "patches", raw, convolution.stride()).head();
      } else {
        all = INPUT.run(raw.getManager(), "pixels", raw).head();
      }
      NDList parts = INPUT.run(raw.getManager(), "cut", all, supportRows);
      return new Inputs(all, parts.get(0), parts.get(1));
    }
  }

  long supportRows() {
    return support.getShape().head();
  }
}
