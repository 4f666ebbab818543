package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import org.maml4j.internal.torch.Script;

/**
 * Matrix products on activations {@code [example, task × unit]}: those with a matrix that all tasks
 * share, which are one large product, and those within each task.
 */
final class Products {
  /** Views for the rules of dense layers. */
  static final String BY_TASK =
      """
      def by_task(x: Tensor, tasks: int) -> Tensor:
        return x.view([-1, tasks, x.size(-1) // tasks]).transpose(0, 1)

      def by_example(x: Tensor) -> Tensor:
        return x.transpose(0, 1).contiguous().view([x.size(1), -1])
      """;

  private static final String RULES =
      """
      def forward(x: Tensor, w: Tensor) -> Tensor:
        return product(x.view([-1, w.size(1)]), w).view([x.size(0), -1])

      def backward(dz: Tensor, w: Tensor) -> Tensor:
        return forward(dz, w.t())

      def outer(dz: Tensor, x: Tensor, tasks: int) -> Tensor:
        rows = x.size(0) * tasks
        return product(dz.view([rows, -1]).t(), x.view([rows, -1]).t())

      def gram(a: Tensor, b: Tensor, tasks: int) -> Tensor:
        return torch.bmm(by_task(a, tasks), by_task(b, tasks).transpose(1, 2))

      def mix(z: Tensor, overwrite: bool, gram: Tensor, flip: bool, rows: Tensor, scale: float) -> Tensor:
        tasks = gram.size(0)
        term = torch.bmm(gram.transpose(1, 2) if flip else gram, by_task(rows, tasks))
        out = z if overwrite else torch.empty_like(z)
        torch.add(by_task(z, tasks), term, alpha=scale, out=by_task(out, tasks))
        return out
      """;

  private final Script rules;
  private final int tasks;

  Products(GroupSetup setup) {
    this.rules = setup.arithmetic().compile(BY_TASK, RULES);
    this.tasks = setup.tasks();
  }

  /** Returns {@code x Wᵀ}. */
  NDArray forward(NDManager owner, NDArray x, NDArray weight) {
    return rules.run(owner, "forward", x, weight).head();
  }

  /** Returns {@code dz W}. */
  NDArray backward(NDManager owner, NDArray dz, NDArray weight) {
    return rules.run(owner, "backward", dz, weight).head();
  }

  /** Returns {@code dzᵀ x}, summed over the tasks. */
  NDArray outer(NDManager owner, NDArray dz, NDArray x) {
    return rules.run(owner, "outer", dz, x, tasks).head();
  }

  /** Returns {@code a bᵀ} for each task. */
  Gram gram(NDManager owner, NDArray a, NDArray b) {
    return new Gram(rules, rules.run(owner, "gram", a, b, tasks).head(), false);
  }

  /** Each task's inner products between two sets of rows, or their transpose. */
  record Gram(Script rules, NDArray products, boolean flipped) {
    Gram transposed() {
      return new Gram(rules, products, !flipped);
    }

    /** Returns {@code z + scale × this × rows}. */
    NDArray plus(NDManager owner, NDArray z, NDArray rows, double scale) {
      return rules.run(owner, "mix", z, false, products, flipped, rows, scale).head();
    }

    /** Adds {@code scale × this × rows} to {@code z}. */
    void addTo(NDArray z, NDArray rows, double scale) {
      rules.run(z.getManager(), "mix", z, true, products, flipped, rows, scale).close();
    }
  }
}
