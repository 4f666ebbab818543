package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Script;

/**
 * A layer that is linear in its input and in its weights, of which each task has its own copy.
 * Three rules define it, and its tangents follow from them by the product rule.
 */
final class BilinearLane implements Lane {
  private static final String PRODUCT_RULE =
      """
      def tangent(x: Tensor, w: Tensor, tx: Tensor, tw: Tensor, first: bool, tasks: int) -> Tensor:
        tz = forward(x, tw, tasks)
        return tz if first else tz.add_(forward(tx, w, tasks))

      def backward(x: Tensor, w: Tensor, dz: Tensor, first: bool, tasks: int) -> Tuple[Tensor, Tensor]:
        return dz if first else to_input(dz, w, x, tasks), to_weight(dz, w, x, tasks)

      def tangent_backward(x: Tensor, w: Tensor, dz: Tensor, tx: Tensor, tw: Tensor, tdz: Tensor,
                           first: bool, tasks: int) -> Tuple[Tensor, Tensor]:
        tdx, tdw = backward(x, w, tdz, first, tasks)
        if not first:
          tdx.add_(to_input(dz, tw, x, tasks))
          tdw.add_(to_weight(dz, w, tx, tasks))
        return tdx, tdw
      """;

  /** A dense layer. Weights are {@code [task × output, input]}. */
  static final Script DENSE =
      Script.of(
          Products.BY_TASK,
          PRODUCT_RULE,
          """
          def forward(x: Tensor, w: Tensor, tasks: int) -> Tensor:
            return by_example(torch.bmm(by_task(x, tasks), w.unflatten(0, [tasks, -1]).transpose(1, 2)))

          def to_input(dz: Tensor, w: Tensor, x: Tensor, tasks: int) -> Tensor:
            return by_example(torch.bmm(by_task(dz, tasks), w.unflatten(0, [tasks, -1])))

          def to_weight(dz: Tensor, w: Tensor, x: Tensor, tasks: int) -> Tensor:
            return torch.bmm(by_task(dz, tasks).transpose(1, 2), by_task(x, tasks)).view_as(w)
          """);

  private final Script rules;
  private final TaskParameter weight;
  private final int tasks;
  private final boolean first;

  /** Creates the lane; {@code first} says that its input is the data. */
  BilinearLane(Script rules, String name, Setting setting, boolean first) {
    this.rules = rules;
    this.weight = new TaskParameter(name, setting);
    this.tasks = setting.tasks();
    this.first = first;
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDArray w = weight.at(phase.step());
    NDArray z = rules.run(owner, "forward", x, w, tasks).head();
    return new Pass() {
      private @Nullable NDArray dz;
      private @Nullable NDArray tx;

      @Override
      public NDArray output() {
        return z;
      }

      @Override
      public NDArray backward(NDArray dy) {
        dz = dy;
        NDList gradients = rules.run(owner, "backward", x, w, dy, first, tasks);
        weight.receive(gradients.get(1), phase);
        return gradients.head();
      }

      @Override
      public NDArray tangent(NDArray input) {
        tx = input;
        return rules.run(owner, "tangent", x, w, input, weight.direction(), first, tasks).head();
      }

      @Override
      public NDArray tangentBackward(NDArray tdz) {
        NDArray gradient = Objects.requireNonNull(dz);
        NDArray input = Objects.requireNonNull(tx);
        Object[] arguments = {x, w, gradient, input, weight.direction(), tdz, first, tasks};
        NDList tangents = rules.run(owner, "tangent_backward", arguments);
        weight.correct(tangents.get(1));
        return tangents.head();
      }
    };
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    weight.collect(owner, gradient);
  }
}
