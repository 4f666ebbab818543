package org.maml4j.internal.fused;

/**
 * A dense layer whose weights {@code [task × output, input]} are formed, for {@link FusedBilinear}.
 */
final class DenseRules {
  static final String SOURCE =
      Products.BY_TASK
          + """
          def rows(x: Tensor, tasks: int) -> Tensor:
            return by_task(low(x), tasks)

          def matrices(w: Tensor, tasks: int) -> Tensor:
            return low(w).unflatten(0, [tasks, -1])

          def forward(x: Tensor, w: Tensor, tasks: int) -> Tensor:
            return high(by_example(torch.bmm(rows(x, tasks), matrices(w, tasks).mT)))

          def backward(flows: List[Tensor], w: Tensor, first: bool, tasks: int) -> List[Tensor]:
            x, dz = [rows(flow, tasks) for flow in flows]
            dx = w if first else high(by_example(torch.bmm(dz, matrices(w, tasks))))
            return [dx, high(torch.bmm(dz.mT, x)).view_as(w)]

          def tangent(flows: List[Tensor], w: Tensor, tw: Tensor, first: bool, tasks: int) -> Tensor:
            tz = torch.bmm(rows(flows[0], tasks), matrices(tw, tasks).mT)
            return high(by_example(tz if first else tz.baddbmm_(rows(flows[2], tasks), matrices(w, tasks).mT)))

          def tangent_backward(flows: List[Tensor], w: Tensor, tw: Tensor, first: bool, tasks: int) -> List[Tensor]:
            x, dz, tx, tdz = [rows(flow, tasks) for flow in flows]
            tdw = torch.bmm(tdz.mT, x)
            if first:
              return [w, high(tdw).view_as(w)]
            tdx = torch.bmm(tdz, matrices(w, tasks)).baddbmm_(dz, matrices(tw, tasks))
            return [high(by_example(tdx)), high(tdw.baddbmm_(dz.mT, tx)).view_as(w)]
          """;

  private DenseRules() {}
}
