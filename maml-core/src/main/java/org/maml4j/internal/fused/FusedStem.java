package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.torch.Script;

/**
 * A convolution of grey images and its batch normalisation, as one product for one task.
 *
 * <p>The convolution is {@code P Wᵀ}, where {@code P} holds the 3 × 3 patches. So its statistics
 * follow from the patches' own: with {@code P} centred and {@code S} their 9 × 9 covariance, a
 * channel's variance is {@code w S wᵀ}, and the output is {@code P Aᵀ + β} with {@code A = γ r W}.
 * Normalisation then happens in the weights, and never touches the network's largest activations.
 */
final class FusedStem implements FusedLayer {
  private static final String SOURCE =
      """
      # Weights are [9, channel] here. The patches get a tenth row of ones, for the shift.
      def columns(w: Tensor) -> Tensor:
        return w.reshape([-1, 9]).t()

      def emit(p: Tensor, a: Tensor, shift: Tensor, x: Tensor) -> Tensor:
        return torch.mm(p.t(), torch.cat([a, shift.unsqueeze(0)])).view(x.size()[:3] + [-1])

      def gather(p: Tensor, dy: Tensor) -> Tuple[Tensor, Tensor]:
        both = product(p, dy.view([p.size(1), -1]).t())
        return both[:9], both[9]

      def forward(x: Tensor, weights: List[Tensor], eps: float, rows: int) -> List[Tensor]:
        w, scale, shift = weights
        w = columns(w)
        raw = x.reshape([-1, 9]).t()
        m = raw.size(1) if rows == 0 else rows * x.size(1) * x.size(2)
        p = x.new_empty([10, raw.size(1)])
        p[9].fill_(1.0)
        blamed = torch.sub(raw, raw[:, :m].mean([1], True), out=p[:9])[:, :m]
        s = torch.mm(blamed, blamed.t()).div_(m)
        u = torch.mm(s, w)
        r = (u * w).sum([0]).clamp_min_(0.0).add_(eps).rsqrt_()
        gain = scale * r
        return [emit(p, w * gain, shift, x), p, s, w, u, r, gain]

      def backward(kept: List[Tensor], dy: Tensor) -> List[Tensor]:
        _, p, s, w, u, r, gain = kept
        g, dshift = gather(p, dy)
        dscale = (g * w).sum([0]).mul_(r)
        h = (gain * r).mul_(dscale)
        return [(g * gain).addcmul_(u, h, value=-1).t().reshape([-1, 1, 3, 3]), dscale, dshift, g, h]

      def tangent(kept: List[Tensor], direction: List[Tensor], x: Tensor) -> List[Tensor]:
        _, p, s, w, u, r, gain = kept
        tw, tscale, tshift = direction
        tw = columns(tw)
        # The tangent of r is -r times this.
        shrink = (u * tw).sum([0]).mul_(r).mul_(r)
        tgain = (tscale * r).addcmul_(gain, shrink, value=-1)
        return [emit(p, (w * tgain).addcmul_(tw, gain), tshift, x), tw, shrink, tgain]

      def tangent_backward(kept: List[Tensor], back: List[Tensor], along: List[Tensor],
                           tdy: Tensor) -> List[Tensor]:
        _, p, s, w, u, r, gain = kept
        _, dscale, _1, g, h = back
        _, tw, shrink, tgain = along
        tg, tdshift = gather(p, tdy)
        tdscale = (tg * w).addcmul_(g, tw).sum([0]).mul_(r).addcmul_(dscale, shrink, value=-1)
        th = (tgain * dscale).addcmul_(gain, tdscale).mul_(r).addcmul_(h, shrink, value=-1)
        tdw = (g * tgain).addcmul_(tg, gain).addcmul_(u, th, value=-1).addcmul_(torch.mm(s, tw), h, value=-1)
        return [tdw.t().reshape([-1, 1, 3, 3]), tdscale, tdshift]
      """;

  private final Script rules;
  private final BlockParameters parameters;
  private final double epsilon;

  FusedStem(Convolution convolution, Norm norm, GroupSetup setup) {
    this.rules = setup.arithmetic().compile(SOURCE);
    this.parameters = BlockParameters.of(convolution, norm, setup);
    this.epsilon = norm.epsilon();
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDList kept =
        rules.run(owner, "forward", x, parameters.at(phase.step()), epsilon, phase.supportRows());
    return new Pass() {
      private List<NDArray> back = List.of();
      private List<NDArray> along = List.of();

      @Override
      public NDArray output() {
        return kept.head();
      }

      @Override
      public NDArray backward(NDArray dy) {
        back = rules.run(owner, "backward", kept, dy);
        parameters.receive(back, phase);
        dy.close();
        return x;
      }

      @Override
      public NDArray tangent(NDArray tx) {
        along = rules.run(owner, "tangent", kept, parameters.direction(), x);
        return along.get(0);
      }

      @Override
      public NDArray tangentBackward(NDArray tdy) {
        parameters.correct(rules.run(owner, "tangent_backward", kept, back, along, tdy));
        return x;
      }
    };
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    parameters.collect(owner, gradient);
  }
}
