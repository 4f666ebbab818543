package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.torch.Script;

/** Batch normalisation, by {@link NormRules}. */
final class FusedNorm implements FusedLayer {
  private static final Script RULES =
      Script.of(
          NormRules.SOURCE,
          """
          # The statistics are of the first rows, or of all if that is 0.
          def forward(z: Tensor, scale: Tensor, shift: Tensor, eps: float, rows: int) -> List[Tensor]:
            if rows == 0 and not is_large(z):
              y, mean, r = torch.native_batch_norm(z.view([-1, z.size(-1)]), scale, shift, None, None, True, 0.0, eps)
              return [y.view_as(z), mean, r, scale * r]
            mean, r = moments(z[:rows] if rows > 0 else z, eps)
            gain = scale * r
            return [torch.addcmul(torch.addcmul(shift, gain, mean, value=-1), z, gain), mean, r, gain]

          def backward(z: Tensor, statistics: List[Tensor], scale: Tensor, dy: Tensor, rows: int) -> List[Tensor]:
            mean, r, gain = statistics
            if rows == 0:
              dz, dscale, dshift = torch.native_batch_norm_backward(
                  dy.view([-1, z.size(-1)]), z.view([-1, z.size(-1)]), scale, None, None, mean, r, True, 0.0,
                  [True, True, True])
              return [dz.view_as(z), dscale, dshift]
            dscale, dshift = sums(dy, z, mean, r)
            blamed = z[:rows]
            of_z, constant = backward_terms(mean, r, gain, dscale, dshift, blamed.numel() // z.size(-1))
            dz = dy * gain
            dz[:rows].addcmul_(blamed, of_z).add_(constant)
            return [dz, dscale, dshift]

          def tangent(z: Tensor, statistics: List[Tensor], scale: Tensor, tz: Tensor, tscale: Tensor,
                      tshift: Tensor) -> List[Tensor]:
            mean, r, gain = statistics
            weighted, plain = sums(tz, z, mean, r)
            terms = tangent_terms(mean, r, scale, gain, weighted, plain, tscale, tshift, z.numel() // z.size(-1))
            return [torch.addcmul(terms[0], z, terms[1]).addcmul_(tz, gain)] + terms

          def tangent_backward(flows: List[Tensor], statistics: List[Tensor], gradients: List[Tensor],
                               terms: List[Tensor]) -> List[Tensor]:
            z, dy, tz, tdy = flows
            of_tz, of_z, constant, tdscale, tdshift = tangent_backward_terms(
                z, tz, dy, tdy, statistics, gradients, terms, z.numel() // z.size(-1))
            tdz = torch.addcmul(constant, tdy, statistics[2], out=tdy)
            return [tdz.addcmul_(dy, terms[1]).addcmul_(tz, of_tz).addcmul_(z, of_z), tdscale, tdshift]
          """);

  private final double epsilon;
  private final TaskParameter scale;
  private final TaskParameter shift;

  FusedNorm(Norm layer, GroupSetup setup) {
    this.epsilon = layer.epsilon();
    this.scale = new TaskParameter(layer.scale(), setup);
    this.shift = new TaskParameter(layer.shift(), setup);
  }

  @Override
  public Pass forward(NDManager owner, NDArray z, Phase phase) {
    long rows = phase.supportRows();
    NDArray gamma = scale.at(phase.step());
    NDList result = RULES.run(owner, "forward", z, gamma, shift.at(phase.step()), epsilon, rows);
    NDList statistics = result.subNDList(1);
    return new Pass() {
      /** Gathers z, dy, tz and tdy. */
      private final NDList flows = new NDList(z);

      private List<NDArray> gradients = List.of();
      private List<NDArray> terms = List.of();

      @Override
      public NDArray output() {
        return result.head();
      }

      @Override
      public NDArray backward(NDArray dy) {
        flows.add(dy);
        NDList back = RULES.run(owner, "backward", z, statistics, gamma, dy, rows);
        gradients = back.subNDList(1);
        scale.receive(back.get(1), phase);
        shift.receive(back.get(2), phase);
        return back.head();
      }

      @Override
      public NDArray tangent(NDArray tz) {
        flows.add(tz);
        NDList along =
            RULES.run(
                owner, "tangent", z, statistics, gamma, tz, scale.direction(), shift.direction());
        terms = along.subNDList(1);
        return along.head();
      }

      @Override
      public NDArray tangentBackward(NDArray tdy) {
        flows.add(tdy);
        NDList tangents = RULES.run(owner, "tangent_backward", flows, statistics, gradients, terms);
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
