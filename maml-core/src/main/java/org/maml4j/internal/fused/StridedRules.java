package org.maml4j.internal.fused;

/** One task's convolution at any stride, for {@link FusedBilinear}. */
final class StridedRules {
  static final String SOURCE =
      Convolutions.KERNELS
          + """
          def to_weight(dz: Tensor, w: Tensor, x: Tensor, stride: int) -> Tensor:
            if x.numel() > 30000:
              return gradient(dz, w, x, stride, False)
            # On small maps, writing out the patches and multiplying beats the engine's kernel.
            windows = torch.constant_pad_nd(x, [0, 0, 1, 1, 1, 1]).unfold(1, 3, stride).unfold(2, 3, stride)
            patches = windows.permute([0, 1, 2, 4, 5, 3]).reshape([-1, 9 * x.size(3)])
            return product(dz.flatten(0, 2).t(), patches.t()).view([w.size(0), 3, 3, -1]).permute([0, 3, 1, 2])

          def forward(x: Tensor, w: Tensor, stride: int) -> Tensor:
            return convolve(x, w, stride)

          def backward(flows: List[Tensor], w: Tensor, first: bool, stride: int) -> List[Tensor]:
            x, dz = flows
            dw = to_weight(dz, w, x, stride)
            return [w if first else gradient(dz, w, x, stride, True), dw]

          def tangent(flows: List[Tensor], w: Tensor, tw: Tensor, first: bool, stride: int) -> Tensor:
            x, _, tx = flows
            if first:
              return convolve(x, tw, stride)
            return convolve(tx, w, stride).add_(convolve(x, tw, stride))

          def tangent_backward(flows: List[Tensor], w: Tensor, tw: Tensor, first: bool, stride: int) -> List[Tensor]:
            x, dz, tx, tdz = flows
            tdw = to_weight(tdz, w, x, stride)
            if first:
              return [w, tdw]
            tdw.add_(to_weight(dz, w, tx, stride))
            # The sum of two convolutions is one over stacked channels.
            return [gradient(torch.cat([tdz, dz], 3), torch.cat([w, tw]), x, stride, True), tdw]
          """;

  private StridedRules() {}
}
