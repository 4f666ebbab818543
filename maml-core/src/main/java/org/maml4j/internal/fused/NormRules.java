package org.maml4j.internal.fused;

/**
 * Batch normalisation over the last axis: {@code y = γ x̂ + β}, with {@code x̂ = (z − μ) r} and
 * statistics over {@code m} values.
 *
 * <p>With {@code J(t) = r (t − mean t − x̂ mean(x̂ t))}, {@code c = mean(x̂ tz)}, {@code κ = tγ − γ
 * r c} and {@code e = Σ dy J(tz)}:
 *
 * <pre>
 * dz  = γ J(dy)
 * ty  = γ J(tz) + tγ x̂ + tβ
 * tdz = γ J(tdy) + κ J(dy) − (γ r / m) (dγ J(tz) + e x̂)
 * tdγ = Σ tdy x̂ + e          tdβ = Σ tdy
 * </pre>
 *
 * <p>These rules gather the terms into one coefficient a channel for each full-size tensor, so that
 * each tensor is read once.
 */
final class NormRules {
  static final String SOURCE =
      """
      # A whole image row at a time: long rows vectorise better, and short columns sum more exactly.
      def rows_of(z: Tensor) -> Tensor:
        return z.view([z.size(0) * z.size(1), -1])

      def is_large(z: Tensor) -> bool:
        return z.dim() == 4 and z.numel() > 4000 * z.size(3)

      # The mean and variance of each column of the images: [2, column, channel].
      def column_moments(z: Tensor) -> Tensor:
        mean, variance = torch.batch_norm_update_stats(rows_of(z), None, None, 0.0)
        return torch.stack([mean, variance]).view([2, z.size(2), -1])

      # The mean and r over all, from the column moments of chunks with these numbers of examples.
      def merge_moments(chunks: List[Tensor], sizes: List[int], eps: float) -> Tuple[Tensor, Tensor]:
        width = chunks[0].size(1)
        share = torch.cat([chunks[0].new_full([width], size / (sum(sizes) * width)) for size in sizes])
        means, variances = torch.unbind(torch.cat(chunks, 1))
        mean = torch.mv(means.t(), share)
        means.sub_(mean)
        return mean, torch.mv(variances.addcmul_(means, means).t(), share).add_(eps).rsqrt_()

      def moments(z: Tensor, eps: float) -> Tuple[Tensor, Tensor]:
        if is_large(z):
          return merge_moments([column_moments(z)], [z.size(0)], eps)
        mean, variance = torch.batch_norm_update_stats(z.view([-1, z.size(-1)]), None, None, 0.0)
        return mean, variance.add_(eps).rsqrt_()

      # The sums of t (z - mean) r and of t, in one pass.
      def sums(t: Tensor, z: Tensor, mean: Tensor, r: Tensor) -> Tuple[Tensor, Tensor]:
        if not is_large(z):
          _, weighted, plain = torch.native_batch_norm_backward(
              t.view([-1, z.size(-1)]), z.view([-1, z.size(-1)]), r, None, None, mean, r, True, 0.0,
              [False, True, True])
          return weighted, plain
        wide = torch.stack([mean, r]).repeat([1, z.size(2)])
        _, weighted, plain = torch.native_batch_norm_backward(
            rows_of(t), rows_of(z), wide[1], None, None, wide[0], wide[1], True, 0.0, [False, True, True])
        return weighted.view([z.size(2), -1]).sum([0]), plain.view([z.size(2), -1]).sum([0])

      # dz = gain dy + of_z z + constant; returns the last two coefficients.
      def backward_terms(mean: Tensor, r: Tensor, gain: Tensor, dscale: Tensor, dshift: Tensor,
                         m: int) -> Tuple[Tensor, Tensor]:
        share = gain * (-1.0 / m)
        of_z = (r * dscale).mul_(share)
        return of_z, share.mul_(dshift).addcmul_(of_z, mean, value=-1)

      # ty = gain tz + kr z + constant, from sums(tz, z). Returns [constant, kr, r c, mean tz].
      def tangent_terms(mean: Tensor, r: Tensor, scale: Tensor, gain: Tensor, weighted: Tensor,
                        plain: Tensor, tscale: Tensor, tshift: Tensor, m: int) -> List[Tensor]:
        rc = weighted.mul_(r).div_(m)
        tmean = plain.div_(m)
        kr = torch.addcmul(tscale, scale, rc, value=-1).mul_(r)
        return [torch.addcmul(tshift, gain, tmean, value=-1).addcmul_(kr, mean, value=-1), kr, rc, tmean]

      # tdz = gain tdy + kr dy + of_tz tz + of_z z + constant.
      # Returns [of_tz, of_z, constant, tdscale, tdshift].
      def tangent_backward_terms(z: Tensor, tz: Tensor, dy: Tensor, tdy: Tensor, statistics: List[Tensor],
                                 gradients: List[Tensor], terms: List[Tensor], m: int) -> List[Tensor]:
        mean, r, gain = statistics
        dscale, dshift = gradients
        _, kr, rc, tmean = terms
        tdscale, tdshift = sums(tdy, z, mean, r)
        e, _ = sums(dy, tz, tmean, r)
        tdscale.add_(e).addcmul_(rc, dscale, value=-1)
        share = r * (-1.0 / m)
        of_tz = (gain * dscale).mul_(share)
        of_z = torch.addcmul(tdscale, rc, dscale, value=-1).mul_(gain).addcmul_(kr, dscale).mul_(share)
        constant = (gain * tdshift).addcmul_(kr, dshift).div_(-m)
        constant.addcmul_(of_tz, tmean, value=-1).addcmul_(of_z, mean, value=-1)
        return [of_tz, of_z, constant, tdscale, tdshift]
      """;

  private NormRules() {}
}
