package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.fused.Products.Gram;
import org.maml4j.internal.torch.Script;

/**
 * The weights of a dense layer that reads the data itself, never formed for a task.
 *
 * <p>Its support input {@code X} is the same at every step, so a task's weights are {@code W − α Dᵀ
 * X}, where {@code D} sums the steps' {@code dz}. Likewise {@code v = dqᵀ Q − α Eᵀ X}, where {@code
 * E} sums their tangents. So {@code X Wᵀ} is computed once, and every step costs only a product
 * with the small matrix {@code X Xᵀ}.
 */
final class InputDenseLane implements Lane {
  private static final Script RULES =
      Script.of(
          """
          def add(total: Tensor, term: Tensor, scale: float, overwrite: bool) -> Tensor:
            return total.add_(term, alpha=scale) if overwrite else torch.add(total, term, alpha=scale)
          """);

  private final String name;
  private final Setting setting;
  private final NDArray support;
  private final NDArray supportOutput;

  /** {@code D} after 1, 2, … steps. */
  private final List<NDArray> sums = new ArrayList<>();

  private @Nullable Gram supportGram;
  private @Nullable Query query;
  private @Nullable NDArray correction;

  private record Query(NDArray x, NDArray dz, @Nullable Gram withSupport) {}

  InputDenseLane(String name, Setting setting, NDArray support) {
    this.name = name;
    this.setting = setting;
    this.support = support;
    this.supportOutput = Products.forward(setting.manager(), support, setting.start().get(name));
  }

  private Gram supportGram() {
    if (supportGram == null) {
      supportGram = Gram.of(setting.manager(), support, support, setting.tasks());
    }
    return supportGram;
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    int steps = Math.min(phase.step(), sums.size());
    if (!phase.isQuery()) {
      // A copy, since the next layer may overwrite it.
      NDArray z =
          steps == 0
              ? RULES.run(owner, "add", supportOutput, supportOutput, 0.0, false).head()
              : supportGram().plus(owner, supportOutput, sums.get(steps - 1), -setting.rate());
      return new InputPass(owner, x, z, phase, null);
    }
    NDArray z = Products.forward(owner, x, setting.start().get(name));
    Gram gram = steps == 0 ? null : Gram.of(owner, x, support, setting.tasks());
    if (gram != null) {
      gram.addTo(z, sums.get(steps - 1), -setting.rate());
    }
    return new InputPass(owner, x, z, phase, gram);
  }

  private void accumulate(NDArray dz) {
    if (sums.isEmpty()) {
      dz.attach(setting.manager());
      sums.add(dz);
    } else if (setting.secondOrder()) {
      sums.add(
          RULES.run(setting.manager(), "add", sums.get(sums.size() - 1), dz, 1.0, false).head());
    } else {
      RULES.run(setting.manager(), "add", sums.get(0), dz, 1.0, true).close();
    }
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    Query seed = Objects.requireNonNull(query);
    NDArray v = Products.outer(owner, seed.dz(), seed.x(), setting.tasks());
    if (correction != null) {
      try (NDArray second = Products.outer(owner, correction, support, setting.tasks())) {
        RULES.run(owner, "add", v, second, -setting.rate(), true).close();
      }
    }
    gradient.put(name, v);
  }

  private final class InputPass implements Pass {
    private final NDManager owner;
    private final NDArray x;
    private final NDArray z;
    private final Phase phase;
    private final @Nullable Gram gram;

    InputPass(NDManager owner, NDArray x, NDArray z, Phase phase, @Nullable Gram gram) {
      this.owner = owner;
      this.x = x;
      this.z = z;
      this.phase = phase;
      this.gram = gram;
    }

    @Override
    public NDArray output() {
      return z;
    }

    @Override
    public NDArray backward(NDArray dz) {
      if (phase.isQuery()) {
        x.attach(setting.manager());
        dz.attach(setting.manager());
        if (gram != null) {
          gram.products().attach(setting.manager());
        }
        query = new Query(x, dz, gram);
      } else if (setting.adapts(name)) {
        accumulate(dz);
      }
      return dz;
    }

    @Override
    public NDArray tangent(NDArray tx) {
      Query seed = Objects.requireNonNull(query);
      NDArray tz = z.zerosLike();
      // Without a Gram matrix the weights did not adapt, and so have no tangent.
      if (seed.withSupport() != null) {
        seed.withSupport().transposed().addTo(tz, seed.dz(), 1);
        if (correction != null) {
          supportGram().addTo(tz, correction, -setting.rate());
        }
      }
      return tz;
    }

    @Override
    public NDArray tangentBackward(NDArray tdz) {
      if (correction == null) {
        tdz.attach(setting.manager());
        correction = tdz;
      } else {
        RULES.run(owner, "add", correction, tdz, 1.0, true).close();
      }
      return tdz;
    }
  }
}
