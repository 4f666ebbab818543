package org.maml4j.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.maml4j.InputException;

/**
 * Gradients that can be differentiated again. DJL's own {@code GradientCollector} builds no graph
 * of the gradient, and allows one collector in a JVM.
 */
public final class Autograd {
  private static final Script SCRIPT =
      Script.of(
          """
          def leaves(xs: List[Tensor]) -> List[Tensor]:
            out = annotate(List[Tensor], [])
            for x in xs:
              if x.requires_grad:
                out.append(torch.alias(x))
              else:
                out.append(torch.requires_grad_(torch.detach(x), True))
            return out

          def constants(xs: List[Tensor]) -> List[Tensor]:
            return [torch.detach(x) for x in xs]

          def dot(xs: List[Tensor], ys: List[Tensor]) -> Tensor:
            return torch.stack([(xs[i] * ys[i]).sum() for i in range(len(xs))]).sum()

          def branches(xs: List[Tensor]) -> List[Tensor]:
            return [torch.alias(x) for x in xs]

          def graft(xs: List[Tensor], roots: List[Tensor]) -> List[Tensor]:
            return [torch.detach(xs[i]) + (roots[i] - torch.detach(roots[i])) for i in range(len(xs))]

          def grad(y: Tensor, xs: List[Tensor], keep: bool, record: bool) -> List[Tensor]:
            out = annotate(List[Tensor], [])
            # DJL's hasGradient() cannot tell: it is false for every tensor that is not a leaf.
            if not y.requires_grad:
              return out
            gradients = torch.autograd.grad([y], xs, None, keep, record, True)
            unused = annotate(List[int], [])
            for i in range(len(xs)):
              g = gradients[i]
              if g is None:
                unused.append(i)
                out.append(torch.zeros_like(xs[i]))
              else:
                out.append(g)
            out.append(torch.tensor(unused, dtype=4))
            return out
          """);

  private Autograd() {}

  /** What becomes of the graph once a gradient has been taken through it. */
  public enum Graph {
    /** It is freed, and the gradient is a constant. */
    FREE,
    /** It can be used again, and the gradient is a constant. */
    KEEP,
    /** It grows to include the gradient, for a second derivative. */
    EXTEND
  }

  /**
   * The gradients of a scalar.
   *
   * @param unused positions of the inputs that the scalar does not depend on; their values are zero
   */
  public record Gradients(NDList values, List<Integer> unused) {}

  /** Returns views that have gradients of their own. One without a history starts a graph. */
  public static NDList leaves(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "leaves", tensors);
  }

  /** Returns views of the tensors that have no history. */
  public static NDList constants(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "constants", tensors);
  }

  /** Returns the inner product of two lists of tensors, owned like the first tensor. */
  public static NDArray dot(List<NDArray> left, List<NDArray> right) {
    return SCRIPT.call(left.get(0).getManager(), "dot", left, right).head();
  }

  /** Returns views that keep the tensors' history, yet have gradients of their own. */
  public static NDList branches(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "branches", tensors);
  }

  /** Returns copies of the tensors that forget their history, and pass gradients to the roots. */
  public static NDList graft(
      NDManager owner, Collection<NDArray> tensors, Collection<NDArray> roots) {
    return SCRIPT.call(owner, "graft", tensors, roots);
  }

  /** Differentiates a loss with respect to each input. */
  public static Gradients of(
      NDManager owner, NDArray loss, Collection<NDArray> inputs, Graph graph) {
    if (loss.size() != 1) {
      throw new InputException(
          "A loss must be one number, but this one has the shape %s. Take its mean."
              .formatted(loss.getShape()));
    }
    NDList values =
        SCRIPT.call(owner, "grad", loss, inputs, graph != Graph.FREE, graph == Graph.EXTEND);
    if (values.isEmpty()) {
      throw new InputException(
          "This loss does not depend on the learner's parameters. Compute it from the result of"
              + " forward() with NDArray operations, on the same thread.");
    }
    try (NDArray unused = values.remove(values.size() - 1)) {
      long[] positions = unused.size() == 0 ? new long[0] : unused.toLongArray();
      return new Gradients(values, Arrays.stream(positions).mapToObj(i -> (int) i).toList());
    }
  }
}
