package org.maml4j.internal.fused;

/**
 * A convolution, batch normalisation and 2 × 2 max pooling, as one layer.
 *
 * <p>Normalisation keeps or reverses the order of a channel's values, as the sign of γ says. So the
 * maxima are picked from the convolution's output {@code z}, and only that quarter, {@code p}, is
 * normalised; the statistics still come from all of {@code z}. It is made and used a few examples
 * at a time, so that it stays in the processor's cache, and in blocks that the allocator can reuse.
 *
 * <p>A list named {@code zs}, {@code tzs}, {@code dzs} or {@code picks} has one tensor a chunk.
 */
final class PooledBlockRules {
  static final String SOURCE =
      """
      def join(chunks: List[Tensor]) -> Tensor:
        return chunks[0] if len(chunks) == 1 else torch.cat(chunks)

      def picked(z: Tensor, pick: Tensor) -> Tensor:
        return z.view([z.size(0), -1]).gather(1, pick.view([z.size(0), -1])).view_as(pick)

      def add_picked(z: Tensor, pick: Tensor, values: Tensor) -> Tensor:
        z.view([z.size(0), -1]).scatter_add_(1, pick.view([z.size(0), -1]), values.view([z.size(0), -1]))
        return z

      # The first chunks, `blamed` of them, give the statistics.
      # Returns [y, p, mean, r, gain] + zs + picks.
      def forward(x: Tensor, weights: List[Tensor], eps: float, sizes: List[int], blamed: int) -> List[Tensor]:
        w, scale, shift = weights
        rising = bool(torch.min(scale) > 0.0)
        channels = torch.arange(scale.size(0), device=scale.device)
        zs = annotate(List[Tensor], [])
        ps = annotate(List[Tensor], [])
        picks = annotate(List[Tensor], [])
        columns = annotate(List[Tensor], [])
        for chunk in torch.split_with_sizes(x, sizes):
          z = apply(chunk, w)
          if len(zs) < blamed:
            columns.append(column_moments(z))
          key = z if rising else z * torch.sign(scale)
          top, position = torch.max_pool2d_with_indices(key.permute([0, 3, 1, 2]), [2, 2])
          position = position.permute([0, 2, 3, 1]).contiguous()
          pick = torch.add(channels, position, alpha=scale.size(0), out=position)
          zs.append(z)
          picks.append(pick)
          ps.append(top.permute([0, 2, 3, 1]).contiguous() if rising else picked(z, pick))
        mean, r = merge_moments(columns, sizes[:blamed], eps)
        gain = scale * r
        p = join(ps)
        return [torch.addcmul(torch.addcmul(shift, gain, mean, value=-1), p, gain), p, mean, r, gain] + zs + picks

      # Unless a tangent follows, dz overwrites z. Returns [dx, dw, dscale, dshift] + dzs, if needed.
      def backward(x: Tensor, w: Tensor, kept: List[Tensor], zs: List[Tensor], picks: List[Tensor], dy: Tensor,
                   sizes: List[int], blamed: int, last: bool, first: bool) -> List[Tensor]:
        p, mean, r, gain = kept
        dscale, dshift = sums(dy, p, mean, r)
        m = sum(sizes[:blamed]) * zs[0].size(1) * zs[0].size(2)
        of_z, constant = backward_terms(mean, r, gain, dscale, dshift, m)
        xs = torch.split_with_sizes(x, sizes)
        dys = torch.split_with_sizes(dy, sizes)
        dxs = annotate(List[Tensor], [])
        dzs = annotate(List[Tensor], [])
        dw = torch.zeros_like(w)
        for i in range(len(sizes)):
          dz = zs[i] if last else torch.empty_like(zs[i])
          dz = torch.addcmul(constant, zs[i], of_z, out=dz) if i < blamed else dz.zero_()
          dw.add_(to_weight(add_picked(dz, picks[i], dys[i] * gain), w, xs[i]))
          if not first:
            dxs.append(to_input(dz, w, xs[i]))
            if not last:
              dzs.append(dz)
        return [w if first else join(dxs), dw, dscale, dshift] + dzs

      # Returns [ty, tp] + the four of tangent_terms + tzs.
      def tangent(x: Tensor, tx: Tensor, weights: List[Tensor], direction: List[Tensor], kept: List[Tensor],
                  zs: List[Tensor], picks: List[Tensor], sizes: List[int], first: bool) -> List[Tensor]:
        w, scale, _ = weights
        tw, tscale, tshift = direction
        p, mean, r, gain = kept
        xs = torch.split_with_sizes(x, sizes)
        txs = xs if first else torch.split_with_sizes(tx, sizes)
        tzs = annotate(List[Tensor], [])
        tps = annotate(List[Tensor], [])
        weighted = torch.zeros_like(r)
        plain = torch.zeros_like(r)
        for i in range(len(sizes)):
          tz = apply(xs[i], tw)
          if not first:
            tz.add_(apply(txs[i], w))
          a, b = sums(tz, zs[i], mean, r)
          weighted.add_(a)
          plain.add_(b)
          tzs.append(tz)
          tps.append(picked(tz, picks[i]))
        m = x.size(0) * zs[0].size(1) * zs[0].size(2)
        terms = tangent_terms(mean, r, scale, gain, weighted, plain, tscale, tshift, m)
        tp = join(tps)
        return [torch.addcmul(terms[0], p, terms[1]).addcmul_(tp, gain), tp] + terms + tzs

      # Returns [tdx, tdw, tdscale, tdshift].
      def tangent_backward(flows: List[Tensor], w: Tensor, tw: Tensor, kept: List[Tensor], back: List[Tensor],
                           along: List[Tensor], zs: List[Tensor], picks: List[Tensor], sizes: List[int],
                           first: bool) -> List[Tensor]:
        x, dy, tx, tdy = flows
        terms = along[2:6]
        m = x.size(0) * zs[0].size(1) * zs[0].size(2)
        of_tz, of_z, constant, tdscale, tdshift = tangent_backward_terms(
            kept[0], along[1], dy, tdy, kept[1:], back[1:3], terms, m)
        direct = torch.split_with_sizes(tdy.mul_(kept[3]).addcmul_(dy, terms[1]), sizes)
        xs = torch.split_with_sizes(x, sizes)
        txs = xs if first else torch.split_with_sizes(tx, sizes)
        tdxs = annotate(List[Tensor], [])
        tdw = torch.zeros_like(w)
        for i in range(len(sizes)):
          tz = along[6 + i]
          tdz = add_picked(torch.addcmul(constant, tz, of_tz, out=tz).addcmul_(zs[i], of_z), picks[i], direct[i])
          tdw.add_(to_weight(tdz, w, xs[i]))
          if not first:
            tdw.add_(to_weight(back[3 + i], w, txs[i]))
            tdxs.append(to_input(tdz, w, xs[i]).add_(to_input(back[3 + i], tw, xs[i])))
        return [w if first else join(tdxs), tdw, tdscale, tdshift]
      """;

  private PooledBlockRules() {}
}
