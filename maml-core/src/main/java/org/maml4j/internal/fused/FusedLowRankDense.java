package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.fused.Products.Gram;
import org.maml4j.internal.torch.Script;

/**
 * The weights of a hidden dense layer, never formed for a task.
 *
 * <p>A gradient of the weights is {@code dzᵀ x}, of rank at most the number of examples. So a
 * task's weights are the shared {@code W} plus a list of such terms, and {@code v} is another list.
 * A pass is then one large product with {@code W} and small ones within each task. This pays while
 * the terms' rank stays well below the layer's width.
 */
final class FusedLowRankDense implements FusedLayer {
  private static final Script RULES =
      Script.of(
          """
          # The first term has the scale 1, and the others minus the rate.
          def total(lefts: List[Tensor], rights: List[Tensor], like: Tensor, rate: float) -> Tensor:
            v = torch.empty_like(like)
            for i in range(len(lefts)):
              v.addmm_(lefts[i].view([-1, v.size(0)]).t(), rights[i].view([-1, v.size(1)]),
                       beta=0.0 if i == 0 else 1.0, alpha=1.0 if i == 0 else -rate)
            return v
          """);

  /** The matrix {@code scale × leftᵀ right}, one for each task. */
  private record Term(double scale, NDArray left, NDArray right) {}

  private final String name;
  private final GroupSetup setup;
  private final Products products;
  private final NDArray weight;
  private final List<Term> steps = new ArrayList<>();
  private final List<Term> v = new ArrayList<>();

  /** The query pass's Gram matrices, which the tangent passes need again, transposed. */
  private final IdentityHashMap<NDArray, IdentityHashMap<NDArray, Gram>> grams =
      new IdentityHashMap<>();

  FusedLowRankDense(String name, GroupSetup setup) {
    this.name = name;
    this.setup = setup;
    this.products = new Products(setup);
    this.weight = setup.start().get(name);
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    return new LowRankPass(owner, x, phase);
  }

  private Term keep(double scale, NDArray left, NDArray right) {
    left.attach(setup.manager());
    right.attach(setup.manager());
    return new Term(scale, left, right);
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    List<NDArray> lefts = v.stream().map(Term::left).toList();
    List<NDArray> rights = v.stream().map(Term::right).toList();
    gradient.put(name, RULES.run(owner, "total", lefts, rights, weight, setup.rate()).head());
  }

  private final class LowRankPass implements Pass {
    private final NDManager owner;
    private final NDArray x;
    private final Phase phase;
    private final List<Term> adaptation;
    private final NDArray z;
    private @Nullable NDArray dz;
    private @Nullable NDArray tx;

    LowRankPass(NDManager owner, NDArray x, Phase phase) {
      this.owner = owner;
      this.x = x;
      this.phase = phase;
      this.adaptation = List.copyOf(steps.subList(0, Math.min(phase.step(), steps.size())));
      this.z = addForward(products.forward(owner, x, weight), x, adaptation);
    }

    /** Adds {@code rows × Mᵀ} to the sum, where M is the sum of the terms. */
    private NDArray addForward(NDArray sum, NDArray rows, List<Term> terms) {
      terms.forEach(term -> gram(rows, term.right()).addTo(sum, term.left(), term.scale()));
      return sum;
    }

    /** Adds {@code rows × M} to the sum. */
    private NDArray addBackward(NDArray sum, NDArray rows, List<Term> terms) {
      terms.forEach(term -> gram(rows, term.left()).addTo(sum, term.right(), term.scale()));
      return sum;
    }

    private Gram gram(NDArray a, NDArray b) {
      IdentityHashMap<NDArray, Gram> known = grams.get(b);
      Gram mirror = known == null ? null : known.get(a);
      if (mirror != null) {
        return mirror.transposed();
      }
      boolean needed = phase.isQuery() && setup.secondOrder();
      Gram gram = products.gram(needed ? setup.manager() : owner, a, b);
      if (needed) {
        grams.computeIfAbsent(a, key -> new IdentityHashMap<>()).put(b, gram);
      }
      return gram;
    }

    @Override
    public NDArray output() {
      return z;
    }

    @Override
    public NDArray backward(NDArray dy) {
      dz = dy;
      if (phase.isQuery()) {
        v.add(keep(1, dy, x));
      } else if (phase.movesWeights() && setup.adapts(name)) {
        steps.add(keep(-setup.rate(), dy, x));
      }
      return addBackward(products.backward(owner, dy, weight), dy, adaptation);
    }

    private List<Term> direction() {
      return setup.adapts(name) ? v : List.of();
    }

    @Override
    public NDArray tangent(NDArray input) {
      tx = input;
      NDArray tz = addForward(products.forward(owner, input, weight), input, adaptation);
      return addForward(tz, x, direction());
    }

    @Override
    public NDArray tangentBackward(NDArray tdz) {
      NDArray gradient = Objects.requireNonNull(dz);
      NDArray tdx = addBackward(products.backward(owner, tdz, weight), tdz, adaptation);
      addBackward(tdx, gradient, direction());
      v.add(keep(-setup.rate(), tdz, x));
      v.add(keep(-setup.rate(), gradient, Objects.requireNonNull(tx)));
      return tdx;
    }
  }
}
