package org.maml4j.internal.torch;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

          def roots(xs: List[Tensor]) -> List[Tensor]:
            out = leaves(xs)
            for i in range(len(xs)):
              if xs[i].requires_grad and xs[i].is_leaf:
                out[i] = xs[i]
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

          def pull(ys: List[Tensor], bars: List[Tensor], xs: List[Tensor],
                   keep: bool, record: bool) -> List[Tensor]:
            starts = annotate(List[Tensor], [])
            seeds = annotate(List[Optional[Tensor]], [])
            for i in range(len(ys)):
              if ys[i].requires_grad:
                starts.append(ys[i])
                seeds.append(bars[i])
            out = annotate(List[Tensor], [])
            used = [-1]
            if len(starts) == 0:
              return [torch.tensor(used, dtype=4)]
            gradients = torch.autograd.grad(starts, xs, seeds, keep, record, True)
            for i in range(len(xs)):
              g = gradients[i]
              if g is not None:
                used.append(i)
                out.append(g)
            out.append(torch.tensor(used, dtype=4))
            return out

          def any_tracked(xs: List[Tensor]) -> List[Tensor]:
            for x in xs:
              if x.requires_grad:
                return [x]
            return annotate(List[Tensor], [])

          def versions(xs: List[Tensor]) -> Tensor:
            return torch.tensor([sum([torch._version(x) for x in xs])], dtype=4)

          def anchor(xs: List[Tensor]) -> Tensor:
            return torch.cat([x.reshape([-1])[:0] for x in xs]).sum()

          def any_among(xs: List[Tensor], ys: List[Tensor]) -> List[Tensor]:
            for x in xs:
              for y in ys:
                if x is y:
                  return [x]
            return annotate(List[Tensor], [])
          """);

  private static final String FREED =
      "A first-order adapt has already used this loss or a part of it, and freed its graph."
          + " For another step, compute the loss again. To keep it for the outer loss, step"
          + " with learner.descend(learner.gradient(loss)).";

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

  /** As {@link #leaves}, but a tensor at which a graph already starts stays itself. */
  public static NDList roots(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "roots", tensors);
  }

  /**
   * Returns views that have gradients of their own. One without a history starts a graph, which
   * this thread records while the owner is open.
   */
  public static NDList leaves(NDManager owner, Collection<NDArray> tensors) {
    GradientMode.recordWhileOpen(owner);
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
    requireNumber(loss);
    NDList values = call(owner, "grad", graph, loss, inputs);
    if (values.isEmpty()) {
      throw unconnected();
    }
    try (NDArray unused = values.remove(values.size() - 1)) {
      long[] positions = unused.size() == 0 ? new long[0] : unused.toLongArray();
      return new Gradients(values, Arrays.stream(positions).mapToObj(i -> (int) i).toList());
    }
  }

  /** Requires one number that has a history. */
  public static void requireLoss(NDArray loss) {
    requireNumber(loss);
    if (!isTracked(List.of(loss))) {
      throw unconnected();
    }
  }

  private static void requireNumber(NDArray loss) {
    Tensors.requireOpen("The loss", loss);
    if (loss.size() != 1) {
      throw new InputException(
          "A loss must be one number, but this one has the shape %s. Take its mean."
              .formatted(loss.getShape()));
    }
  }

  private static InputException unconnected() {
    return new InputException(
        "This loss does not depend on the learner's parameters. Compute it from the result of"
            + " forward() with NDArray operations, on the same thread.");
  }

  /** Tells whether gradients flow to any of these tensors. */
  public static boolean isTracked(List<NDArray> tensors) {
    try (NDList found = SCRIPT.call(tensors.get(0).getManager(), "any_tracked", tensors)) {
      return !found.isEmpty();
    }
  }

  /** Returns a count that rises whenever one of the tensors is changed in place. */
  public static long versions(List<NDArray> tensors) {
    try (NDArray count = SCRIPT.call(tensors.get(0).getManager(), "versions", tensors).head()) {
      return count.toLongArray()[0];
    }
  }

  /** Returns a zero with the history of all the tensors, which keeps none of their memory. */
  public static NDArray anchor(NDManager owner, List<NDArray> tensors) {
    return SCRIPT.call(owner, "anchor", tensors).head();
  }

  /** Tells whether two lists have handles on one and the same tensor. */
  public static boolean meet(NDManager owner, List<NDArray> some, List<NDArray> others) {
    return !SCRIPT.call(owner, "any_among", some, others).isEmpty();
  }

  /**
   * Carries cotangents back from some outputs, of which those without a history give none.
   *
   * @return by position, the cotangents of those inputs that are reached
   */
  public static Map<Integer, NDArray> pull(
      NDManager owner,
      List<NDArray> outputs,
      List<NDArray> cotangents,
      List<NDArray> inputs,
      Graph graph) {
    NDList values = call(owner, "pull", graph, outputs, cotangents, inputs);
    try (NDArray used = values.remove(values.size() - 1)) {
      long[] positions = used.toLongArray(); // After one that keeps it from being empty.
      Map<Integer, NDArray> reached = new LinkedHashMap<>();
      for (int i = 0; i < values.size(); i++) {
        reached.put((int) positions[i + 1], values.get(i));
      }
      return reached;
    }
  }

  /** Tells whether an error is that of a freed graph. */
  public static boolean isFreed(InputException error) {
    return FREED.equals(error.getMessage());
  }

  /** Returns the error of a loss whose graph has been freed. */
  public static InputException freed() {
    return new InputException(FREED);
  }

  private static NDList call(NDManager owner, String function, Graph graph, Object... tensors) {
    Object[] arguments = Arrays.copyOf(tensors, tensors.length + 2);
    arguments[tensors.length] = graph != Graph.FREE;
    arguments[tensors.length + 1] = graph == Graph.EXTEND;
    try {
      return SCRIPT.call(owner, function, arguments);
    } catch (EngineException e) {
      if (String.valueOf(e.getMessage()).contains("backward through the graph a second time")) {
        throw new InputException(FREED, e);
      }
      throw e;
    }
  }
}
