package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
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
final class FusedInputDense implements FusedLayer {
  private static final Script RULES =
      Script.of(
          """
          def parts(z: Tensor, rows: int) -> List[Tensor]:
            return [z, z[:rows], z[rows:]]

          def copy(z: Tensor) -> Tensor:
            return z.clone()

          # The left factor of v, for the right factor [X; Q]. An inductive dq has rows for X already.
          def left(dq: Tensor, e: List[Tensor], scale: float, rows: int) -> Tensor:
            if len(e) == 0:
              return dq
            if dq.size(0) < rows:
              return torch.cat([e[0].mul_(scale), dq])
            dq[:e[0].size(0)].add_(e[0], alpha=scale)
            return dq

          def add(total: Tensor, term: Tensor, scale: float, overwrite: bool) -> Tensor:
            return total.add_(term, alpha=scale) if overwrite else torch.add(total, term, alpha=scale)
          """);

  private final String name;
  private final GroupSetup setup;
  private final Products products;
  private final Inputs inputs;
  private final NDArray support;

  /**
   * The products of all inputs with the shared weights, of the support set alone, and of the
   * queries.
   */
  private final NDList shared;

  /** {@code D} after 1, 2, … steps. */
  private final List<NDArray> sums = new ArrayList<>();

  private @Nullable Gram supportGram;
  private @Nullable Query query;
  private @Nullable NDArray correction;

  private record Query(NDArray dz, @Nullable Gram withSupport) {}

  FusedInputDense(String name, GroupSetup setup, Inputs inputs) {
    this.name = name;
    this.setup = setup;
    this.products = new Products(setup);
    this.inputs = inputs;
    this.support = inputs.support();
    try (NDArray z = products.forward(setup.manager(), inputs.all(), setup.start().get(name))) {
      this.shared = RULES.run(setup.manager(), "parts", z, inputs.supportRows());
    }
  }

  private Gram supportGram() {
    if (supportGram == null) {
      supportGram = products.gram(setup.manager(), support, support);
    }
    return supportGram;
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    int steps = Math.min(phase.step(), sums.size());
    NDArray z = shared.get(!phase.isQuery() ? 1 : phase.supportRows() > 0 ? 0 : 2);
    if (steps == 0) {
      // A copy, since the next layer may overwrite it.
      return new InputPass(owner, RULES.run(owner, "copy", z).head(), phase, null);
    }
    Gram gram = phase.isQuery() ? products.gram(owner, x, support) : supportGram();
    return new InputPass(
        owner, gram.plus(owner, z, sums.get(steps - 1), -setup.rate()), phase, gram);
  }

  private void accumulate(NDArray dz) {
    if (sums.isEmpty()) {
      dz.attach(setup.manager());
      sums.add(dz);
    } else if (setup.secondOrder()) {
      sums.add(RULES.run(setup.manager(), "add", sums.get(sums.size() - 1), dz, 1.0, false).head());
    } else {
      RULES.run(setup.manager(), "add", sums.get(0), dz, 1.0, true).close();
    }
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    Query seed = Objects.requireNonNull(query);
    List<NDArray> corrections = correction == null ? List.of() : List.of(correction);
    long rows = inputs.all().getShape().head();
    try (NDArray left =
        RULES.run(owner, "left", seed.dz(), corrections, -setup.rate(), rows).head()) {
      boolean all = left.getShape().head() == rows;
      gradient.put(name, products.outer(owner, left, all ? inputs.all() : inputs.queries()));
    }
  }

  private final class InputPass implements Pass {
    private final NDManager owner;
    private final NDArray z;
    private final Phase phase;
    private final @Nullable Gram gram;

    InputPass(NDManager owner, NDArray z, Phase phase, @Nullable Gram gram) {
      this.owner = owner;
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
        dz.attach(setup.manager());
        if (gram != null) {
          gram.products().attach(setup.manager());
        }
        query = new Query(dz, gram);
      } else if (phase.movesWeights() && setup.adapts(name)) {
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
          supportGram().addTo(tz, correction, -setup.rate());
        }
      }
      return tz;
    }

    @Override
    public NDArray tangentBackward(NDArray tdz) {
      if (correction == null) {
        tdz.attach(setup.manager());
        correction = tdz;
      } else {
        RULES.run(owner, "add", correction, tdz, 1.0, true).close();
      }
      return tdz;
    }
  }
}
