package org.maml4j.internal.outer;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.DivergedException;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Layout;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.optim.Optimizer;

/** Applies an optimizer to the meta-parameters, and holds its state. */
public final class Descent implements AutoCloseable {
  private static final Script SCRIPT =
      Script.of(
          """
          def average(total: Tensor, count: int, value: float, norm: float) -> Tuple[Tensor, Tensor]:
            g = total / count
            length = torch.linalg_vector_norm(g)
            if value > 0.0:
              g.clamp_(-value, value)
            if norm > 0.0:
              g.mul_(torch.clamp_max(torch.reciprocal(torch.linalg_vector_norm(g) + 1e-6) * norm, 1.0))
            return g, length
          """);

  private final Weights weights;
  private final Optimizer optimizer;
  private final NDManager manager;
  private NDList slots;

  /** Starts from the optimizer's initial state. */
  public Descent(Weights weights, Optimizer optimizer) {
    this.weights = weights;
    this.optimizer = optimizer;
    this.manager = Torch.newManager(weights.device());
    try (NDArray vector = weights.vector(manager)) {
      this.slots = optimizer.init(vector);
    }
  }

  /** Returns the error for a quantity that is not finite at an iteration, counted from 0. */
  static DivergedException diverged(String what, long iteration) {
    return new DivergedException(
        ("The %s stopped being finite at iteration %d, so that step was not taken. Lower"
                + " --fast-lr, --adaptation-steps or --meta-lr.")
            .formatted(what, iteration + 1));
  }

  /**
   * Moves the weights down the mean of a summed gradient.
   *
   * @param iteration how many steps came before
   * @return the mean gradient's norm, before clipping
   */
  public double step(NDArray sum, int count, long iteration, double rate, Clipping clipping) {
    try (NDManager step = manager.newSubManager()) {
      NDList mean = SCRIPT.call(step, "average", sum, count, clipping.value(), clipping.norm());
      double norm = Tensors.scalar(mean.get(1));
      if (!Double.isFinite(norm)) {
        throw diverged("meta-gradient", iteration);
      }
      NDList next =
          optimizer.withRate(rate).update(weights.vector(step), mean.head(), slots, iteration + 1);
      weights.replace(next.head());
      replace(Tensors.share(manager, next.subNDList(1)));
      return norm;
    }
  }

  private void replace(NDList next) {
    slots.close();
    slots = next;
  }

  /** Copies the optimizer's state, under names such as {@code exp_avg/classifier.bias}. */
  public Map<String, PlainArray> toPlain() {
    Map<String, PlainArray> state = new LinkedHashMap<>();
    try (NDManager views = manager.newSubManager()) {
      for (int i = 0; i < slots.size(); i++) {
        String slot = optimizer.slots().get(i);
        Map<String, PlainArray> parts = weights.layout().split(views, slots.get(i)).toPlain();
        parts.forEach((name, value) -> state.put(slot + "/" + name, value));
      }
    }
    return state;
  }

  /** Takes back what {@link #toPlain} gave. */
  public void load(Map<String, PlainArray> state) {
    Layout layout = weights.layout();
    NDList next = new NDList();
    for (Map<String, PlainArray> parts : bySlot(state, optimizer.slots(), layout.shapes())) {
      next.add(layout.upload(manager, parts, weights.type()));
    }
    replace(next);
  }

  /** Sorts a stored state into its slots, or names each tensor that does not fit. */
  static List<Map<String, PlainArray>> bySlot(
      Map<String, PlainArray> state, List<String> slots, Map<String, Shape> shapes) {
    Map<String, Shape> expected = new LinkedHashMap<>();
    for (String slot : slots) {
      shapes.forEach((name, shape) -> expected.put(slot + "/" + name, shape));
    }
    Layout.requireSame("optimizer's tensors", expected, Layout.shapesOf(state));
    List<Map<String, PlainArray>> sorted = new ArrayList<>();
    for (String slot : slots) {
      Map<String, PlainArray> parts = new LinkedHashMap<>();
      shapes.keySet().forEach(name -> parts.put(name, state.get(slot + "/" + name)));
      sorted.add(parts);
    }
    return sorted;
  }

  @Override
  public void close() {
    manager.close();
  }
}
