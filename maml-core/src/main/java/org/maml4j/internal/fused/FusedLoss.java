package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import org.maml4j.internal.torch.Script;

/** Each task's mean loss: cross-entropy for labels, and the squared error for real targets. */
final class FusedLoss {
  private static final Script RULES =
      Script.of(
          """
          # Returns the gradient, what the tangent needs, the losses, and the outputs by task.
          def forward(outputs: Tensor, targets: Tensor, smoothing: float, skip: int, ways: int) -> List[Tensor]:
            n = targets.size(0)
            z = outputs[skip:].view([n, targets.size(1), -1])
            surplus = z.size(2) - ways
            if surplus > 0:
              z = z.narrow(2, 0, ways).contiguous()
            if targets.is_floating_point():
              p = z - targets.view_as(z)
              losses = (p * p).mean([0, 2])
              dz = p * (2.0 / (n * z.size(2)))
            else:
              # Softmax is much faster along a long outer axis than along a few ways.
              logs = torch.log_softmax(z.permute([2, 0, 1]), 0).permute([1, 2, 0]).contiguous()
              rest = smoothing / z.size(2)
              wanted = torch.full_like(z, rest).scatter_(2, targets.unsqueeze(2), 1.0 - smoothing + rest)
              losses = (logs * wanted).sum([0, 2]).div_(-n)
              p = logs.exp_()
              dz = (p - wanted).div_(n)
            if surplus > 0:
              dz = torch.constant_pad_nd(dz, [0, surplus])
            dz = dz.view([n, -1])
            return [dz if skip == 0 else torch.constant_pad_nd(dz, [0, 0, skip, 0]), p, losses, z.transpose(0, 1)]

          def tangent(p: Tensor, outputs: Tensor, labels: bool) -> Tensor:
            n = p.size(0)
            if not labels:
              return outputs * (2.0 / (n * p.size(2)))
            whole = outputs.view([n, p.size(1), -1])
            surplus = whole.size(2) - p.size(2)
            t = whole.narrow(2, 0, p.size(2)) * p
            t = t.addcmul_(p, t.sum([2], True), value=-1).div_(n)
            return (t if surplus == 0 else torch.constant_pad_nd(t, [0, surplus])).view([n, -1])
          """);

  private final NDManager owner;
  private final boolean labels;
  private final NDList values;

  /**
   * Judges outputs {@code [example, task × output]} against targets {@code [example, task, …]}.
   *
   * @param skip how many leading examples have no target
   * @param ways how many of a task's first outputs count
   */
  FusedLoss(
      NDManager owner, NDArray outputs, NDArray targets, double smoothing, long skip, long ways) {
    this.owner = owner;
    this.labels = targets.getDataType() == DataType.INT64;
    this.values = RULES.run(owner, "forward", outputs, targets, smoothing, skip, ways);
  }

  /** Returns the gradient with respect to the outputs. */
  NDArray gradient() {
    return values.head();
  }

  /** Returns that gradient's tangent, from the outputs'. */
  NDArray tangent(NDArray outputs) {
    return RULES.run(owner, "tangent", values.get(1), outputs, labels).head();
  }

  /** Returns the losses, {@code [task]}. */
  NDArray losses() {
    return values.get(2);
  }

  /** Returns the outputs that were judged, {@code [task, example, output]}. */
  NDArray outputs() {
    return values.get(3);
  }
}
