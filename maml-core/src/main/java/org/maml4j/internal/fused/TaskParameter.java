package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Script;

/**
 * A parameter of which each task has its own copy, stacked on the first axis, and its {@code v}.
 */
final class TaskParameter {
  private static final Script RULES =
      Script.of(
          """
          def spread(w: Tensor, tasks: int) -> Tensor:
            if w.dim() == 4:
              # Kernels are stored channels last, as the images are.
              return w.clone(memory_format=2)
            return w.clone() if tasks == 1 else w.expand([tasks] + w.size()).contiguous().flatten(0, 1)

          def descend(w: Tensor, g: Tensor, rate: float, overwrite: bool) -> Tensor:
            return w.sub_(g, alpha=rate) if overwrite else torch.sub(w, g, alpha=rate)

          def total(v: Tensor, tasks: int) -> Tensor:
            return v.unflatten(0, [tasks, -1]).sum([0])
          """);

  private final String name;
  private final GroupSetup setup;
  private final List<NDArray> history = new ArrayList<>();
  private @Nullable NDArray v;
  private @Nullable NDArray zero;

  TaskParameter(String name, GroupSetup setup) {
    this.name = name;
    this.setup = setup;
    history.add(
        RULES.run(setup.manager(), "spread", setup.start().get(name), setup.tasks()).head());
  }

  /** Returns the value after this many steps. */
  NDArray at(int step) {
    return history.get(Math.min(step, history.size() - 1));
  }

  /** Uses a backward pass's gradient, which must outlive the pass if it is to become {@code v}. */
  void receive(NDArray gradient, Phase phase) {
    if (phase.isQuery()) {
      gradient.attach(setup.manager());
      v = gradient;
    } else if (phase.movesWeights() && setup.adapts(name)) {
      NDArray next = descend(at(phase.step()), gradient, !setup.secondOrder());
      if (setup.secondOrder()) {
        history.add(next);
      } else {
        next.close();
      }
    }
  }

  /** Returns the direction of the tangent: {@code v}, or zero if the steps left this alone. */
  NDArray direction() {
    if (setup.adapts(name)) {
      return v();
    } else if (zero == null) {
      zero = v().zerosLike();
    }
    return zero;
  }

  /** Subtracts α times this parameter's part of {@code H v}, which it takes over. */
  void correct(NDArray product) {
    descend(v(), product, true).close();
    product.close();
  }

  void collect(NDManager owner, Map<String, NDArray> gradient) {
    gradient.put(
        name, setup.tasks() == 1 ? v() : RULES.run(owner, "total", v(), setup.tasks()).head());
  }

  private NDArray descend(NDArray from, NDArray by, boolean overwrite) {
    return RULES.run(setup.manager(), "descend", from, by, setup.rate(), overwrite).head();
  }

  private NDArray v() {
    return Objects.requireNonNull(v);
  }
}
