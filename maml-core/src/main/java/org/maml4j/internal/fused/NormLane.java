package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.torch.Script;

/**
 * Batch normalisation of {@code [m, channel]}: {@code y = γ x̂ + β}, with {@code x̂ = (z − μ) r}.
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
 * <p>The rules gather these into one coefficient for each full-size tensor, so as to read it once.
 */
final class NormLane implements Lane {
  private static final Script RULES =
      Script.of(
          """
          # The sums over rows of t (z - mean) r and of t, in one pass.
          def sums(t: Tensor, z: Tensor, mean: Tensor, r: Tensor) -> Tuple[Tensor, Tensor]:
            _, weighted, plain = torch.native_batch_norm_backward(
                t, z, r, None, None, mean, r, True, 0.0, [False, True, True])
            return weighted, plain

          def forward(z: Tensor, scale: Tensor, shift: Tensor, eps: float, rows: int) -> List[Tensor]:
            if rows == 0:
              y, mean, r = torch.native_batch_norm(z, scale, shift, None, None, True, 0.0, eps)
            else:
              _, mean, r = torch.native_batch_norm(z[:rows], scale, shift, None, None, True, 0.0, eps)
              y = torch.addcmul(shift, z - mean, scale * r)
            return [y, z, mean, r, scale]

          def backward(kept: List[Tensor], dy: Tensor, rows: int) -> List[Tensor]:
            _, z, mean, r, scale = kept
            if rows == 0:
              dz, dscale, dshift = torch.native_batch_norm_backward(
                  dy, z, scale, None, None, mean, r, True, 0.0, [True, True, True])
            else:
              # Every row uses the statistics, but only the first rows are blamed for them.
              dscale, dshift = sums(dy, z, mean, r)
              gain = scale * r
              dz = dy * gain
              dz[:rows].addcmul_(torch.addcmul(dshift, z[:rows] - mean, r * dscale), gain, value=-1.0 / rows)
            return [dz, dscale, dshift, dy]

          def tangent(kept: List[Tensor], tz: Tensor, tscale: Tensor, tshift: Tensor) -> List[Tensor]:
            _, z, mean, r, scale = kept
            c, tmean = sums(tz, z, mean, r)
            rc = c.mul_(r).div_(z.size(0))
            tmean.div_(z.size(0))
            gain = scale * r
            kr = torch.addcmul(tscale, scale, rc, value=-1).mul_(r)
            constant = torch.addcmul(tshift, gain, tmean, value=-1).addcmul_(kr, mean, value=-1)
            return [torch.addcmul(constant, z, kr).addcmul_(tz, gain), tz, tmean, rc, gain, kr]

          def tangent_backward(kept: List[Tensor], back: List[Tensor], along: List[Tensor],
                               tdy: Tensor) -> List[Tensor]:
            _, z, mean, r, scale = kept
            _, dscale, dshift, dy = back
            _, tz, tmean, rc, gain, kr = along
            tdscale, tdshift = sums(tdy, z, mean, r)
            e, _ = sums(dy, tz, tmean, r)
            tdscale.add_(e).addcmul_(rc, dscale, value=-1)
            share = -1.0 / z.size(0)
            of_tz = (gain * r).mul_(dscale).mul_(share)
            of_z = torch.addcmul(tdscale, rc, dscale, value=-1).mul_(gain).addcmul_(kr, dscale).mul_(r).mul_(share)
            constant = (gain * tdshift).addcmul_(kr, dshift).mul_(share)
            constant.addcmul_(of_tz, tmean, value=-1).addcmul_(of_z, mean, value=-1)
            tdz = torch.addcmul(constant, tdy, gain, out=tdy)
            return [tdz.addcmul_(dy, kr).addcmul_(tz, of_tz).addcmul_(z, of_z), tdscale, tdshift]
          """);

  private final double epsilon;
  private final TaskParameter scale;
  private final TaskParameter shift;

  NormLane(Norm layer, Setting setting) {
    this.epsilon = layer.epsilon();
    this.scale = new TaskParameter(layer.scale(), setting);
    this.shift = new TaskParameter(layer.shift(), setting);
  }

  @Override
  public Pass forward(NDManager owner, NDArray z, Phase phase) {
    long rows = phase.supportRows();
    NDList kept =
        RULES.run(
            owner, "forward", z, scale.at(phase.step()), shift.at(phase.step()), epsilon, rows);
    return new Pass() {
      private List<NDArray> back = List.of();
      private List<NDArray> along = List.of();

      @Override
      public NDArray output() {
        return kept.head();
      }

      @Override
      public NDArray backward(NDArray dy) {
        back = RULES.run(owner, "backward", kept, dy, rows);
        scale.receive(back.get(1), phase);
        shift.receive(back.get(2), phase);
        return back.get(0);
      }

      @Override
      public NDArray tangent(NDArray tz) {
        along = RULES.run(owner, "tangent", kept, tz, scale.direction(), shift.direction());
        return along.get(0);
      }

      @Override
      public NDArray tangentBackward(NDArray tdy) {
        NDList tangents = RULES.run(owner, "tangent_backward", kept, back, along, tdy);
        scale.correct(tangents.get(1));
        shift.correct(tangents.get(2));
        return tangents.head();
      }
    };
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    scale.collect(owner, gradient);
    shift.collect(owner, gradient);
  }
}
