package org.maml4j.internal.fused;

import ai.djl.Device;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Torch;

/**
 * Matrix products on activations {@code [example, task × unit]}: those with a matrix that all tasks
 * share, which are one large product, and those within each task.
 */
final class Products {
  /** Views for the rules of dense layers. */
  static final String BY_TASK =
      """
      def by_task(x: Tensor, tasks: int) -> Tensor:
        return x.view([x.size(0), tasks, -1]).transpose(0, 1)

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

  private static final Script PORTABLE =
      Script.of(
          BY_TASK,
          RULES,
          """
          def product(a: Tensor, b: Tensor) -> Tensor:
            return torch.mm(a, b.t())
          """);

  // On processors that MKL is not tuned for, oneDNN multiplies twice as fast.
  private static final Script ONE_DNN =
      Script.of(
          BY_TASK,
          RULES,
          """
          def product(a: Tensor, b: Tensor) -> Tensor:
            if a.numel() * b.size(0) < 2000000:
              return torch.mm(a, b.t())
            none = annotate(List[Optional[number]], [])
            return ops.mkldnn._linear_pointwise(a, b, None, "none", none, "")
          """);

  private static final boolean HAS_ONE_DNN = tryOneDnn();

  private Products() {}

  /** Not every build of libtorch has oneDNN. */
  private static boolean tryOneDnn() {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      NDArray square = manager.ones(new Shape(128, 128));
      ONE_DNN.run(manager, "product", square, square);
      return true;
    } catch (EngineException e) {
      return false;
    }
  }

  private static Script rules(NDArray x) {
    boolean fits = x.getDataType() == DataType.FLOAT32 && !x.getDevice().isGpu();
    return HAS_ONE_DNN && fits ? ONE_DNN : PORTABLE;
  }

  /** Returns {@code x Wᵀ}. */
  static NDArray forward(NDManager owner, NDArray x, NDArray weight) {
    return rules(x).run(owner, "forward", x, weight).head();
  }

  /** Returns {@code dz W}. */
  static NDArray backward(NDManager owner, NDArray dz, NDArray weight) {
    return rules(dz).run(owner, "backward", dz, weight).head();
  }

  /** Returns {@code dzᵀ x}, summed over the tasks. */
  static NDArray outer(NDManager owner, NDArray dz, NDArray x, int tasks) {
    return rules(x).run(owner, "outer", dz, x, tasks).head();
  }

  /** Each task's inner products between two sets of rows: {@code a bᵀ}, or its transpose. */
  record Gram(NDArray products, boolean flipped) {
    static Gram of(NDManager owner, NDArray a, NDArray b, int tasks) {
      return new Gram(rules(a).run(owner, "gram", a, b, tasks).head(), false);
    }

    Gram transposed() {
      return new Gram(products, !flipped);
    }

    /** Returns {@code z + scale × this × rows}. */
    NDArray plus(NDManager owner, NDArray z, NDArray rows, double scale) {
      return rules(z).run(owner, "mix", z, false, products, flipped, rows, scale).head();
    }

    /** Adds {@code scale × this × rows} to {@code z}. */
    void addTo(NDArray z, NDArray rows, double scale) {
      rules(z).run(z.getManager(), "mix", z, true, products, flipped, rows, scale).close();
    }
  }
}
