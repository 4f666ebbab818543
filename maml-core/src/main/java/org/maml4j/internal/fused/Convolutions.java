package org.maml4j.internal.fused;

/**
 * One task's 3 × 3 convolution of {@code [example, height, width, channel]}, as three rules: {@code
 * apply}, and its gradients {@code to_input} and {@code to_weight}.
 */
final class Convolutions {
  /** Calls the engine's kernels, at any stride. */
  static final String KERNELS =
      """
      def planes(x: Tensor) -> Tensor:
        return low(x).permute([0, 3, 1, 2])

      def pixels(x: Tensor) -> Tensor:
        return high(x.permute([0, 2, 3, 1]).contiguous())

      def convolve(x: Tensor, w: Tensor, stride: int) -> Tensor:
        return pixels(torch.conv2d(planes(x), low(w), None, [stride, stride], [1, 1]))

      def gradient(dz: Tensor, w: Tensor, x: Tensor, stride: int, of_input: bool) -> Tensor:
        dx, dw, _ = torch.convolution_backward(
            planes(dz), planes(x), low(w), None, [stride, stride], [1, 1], [1, 1], False, [0, 0], 1,
            [of_input, not of_input, False])
        return pixels(dx) if of_input else high(dw)
      """;

  /** At stride 1. */
  static final String DIRECT =
      KERNELS
          + """
          def apply(x: Tensor, w: Tensor) -> Tensor:
            return convolve(x, w, 1)

          def to_input(dz: Tensor, w: Tensor, x: Tensor) -> Tensor:
            return gradient(dz, w, x, 1, True)

          def to_weight(dz: Tensor, w: Tensor, x: Tensor) -> Tensor:
            return gradient(dz, w, x, 1, False)
          """;

  /** Of grey images, given as their 3 × 3 patches. */
  static final String PATCHES =
      """
      def apply(x: Tensor, w: Tensor) -> Tensor:
        return torch.mm(x.reshape([-1, 9]), w.reshape([-1, 9]).t()).view(x.size()[:3] + [-1])

      def to_input(dz: Tensor, w: Tensor, x: Tensor) -> Tensor:
        return torch.matmul(dz, w.reshape([-1, 9]))

      def to_weight(dz: Tensor, w: Tensor, x: Tensor) -> Tensor:
        return torch.mm(x.reshape([-1, 9]).t(), dz.view([-1, w.size(0)])).t().reshape(w.size())
      """;

  private Convolutions() {}
}
