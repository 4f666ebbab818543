package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.Parameters;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;

/**
 * The outputs z = f(φ, x) of some layers. It keeps its pass, which has room for one backward pass
 * and one tangent. If another is asked for, the pass is run again.
 */
final class ForwardNode extends TapeNode {
  private final PassEngine engine;
  private final NDManager held = manager.newSubManager();
  private final LayerCall call;
  private PassEngine.@Nullable Forward pass;

  /** Stands for the inputs once a first-order gradient has freed them. */
  private @Nullable NDArray anchor;

  /** The very tensors that the pass was last given: its d, and its v. */
  private @Nullable NDArray backwardOf;

  private @Nullable NDArray tangentOf;

  /** A direction v for the gradient {@code Jᵀ d}. */
  record Turn(NDArray d, NDArray v) {}

  private ForwardNode(PassEngine engine, LayerCall first) {
    this.engine = engine;
    Map<String, NormSource> norms = new HashMap<>();
    first
        .norms()
        .forEach(
            (name, source) ->
                norms.put(
                    name,
                    new NormSource(
                        source.rows(),
                        source.given() == null ? null : hold(held, source.given()),
                        null)));
    Parameters weights =
        Parameters.of(first.weights().names(), hold(held, first.weights().tensors()));
    // A copy, since the caller may go on to change x in place.
    try (NDArray x = Tensors.copy(held, first.x())) {
      call =
          new LayerCall(
              first.layers(),
              weights,
              hold(held, List.of(x)).head(),
              first.context(),
              norms,
              first.inputGradient(),
              false);
    }
  }

  /** Runs layers, and records that. */
  static NDArray of(NDManager owner, PassEngine engine, LayerCall call) {
    KeptPasses.makeRoom();
    PassEngine.Forward first = engine.forward(call);
    ForwardNode node = new ForwardNode(engine, call);
    NDArray outputs = first.output(owner);
    node.keep(first);
    return node.publish(owner, outputs);
  }

  LayerCall call() {
    if (anchor != null) {
      throw Autograd.freed();
    }
    return call;
  }

  @Override
  List<NDArray> inputs() {
    return call().inputs();
  }

  @Override
  synchronized NDList history(NDManager owner) {
    return anchor == null ? super.history(owner) : Tensors.share(owner, List.of(anchor));
  }

  @Override
  synchronized void pull(Backpropagation walk, @Nullable NDArray cotangent) {
    List<NDArray> inputs = inputs();
    List<Turn> turns = walk.turnsOf(this);
    if (walk.graph() == Graph.EXTEND) {
      walk.seedAll(inputs, GradientNode.of(walk.owner(), this, Objects.requireNonNull(cotangent)));
    } else if (turns.isEmpty()) {
      walk.seedAll(inputs, fresh().backward(walk.owner(), Objects.requireNonNull(cotangent), true));
      release();
    }
    // The outputs' own cotangent rides along with the turn whose tangent the pass holds.
    NDArray along = cotangent;
    for (int i = turns.size() - 1; i >= 0; i--) {
      Turn turn = turns.get(i);
      if (!isSame(tangentOf, turn.v())) {
        tangent(walk.owner(), turn);
      }
      tangentOf = null;
      NDArray e = along == null ? Tensors.zerosLike(walk.owner(), List.of(turn.d())).head() : along;
      walk.seedAll(inputs, Objects.requireNonNull(pass).tangentBackward(walk.owner(), e));
      along = null;
    }
    if (walk.graph() == Graph.FREE) {
      release();
      try (NDArray zero = Autograd.anchor(walk.owner(), inputs)) {
        anchor = hold(manager, List.of(zero)).head();
      }
      walk.spend(held);
    }
  }

  /** Returns {@code Jᵀ d}, and leaves the pass ready for its tangents. */
  synchronized NDArray backward(NDManager owner, NDArray d) {
    NDArray gradient = fresh().backward(owner, d, false);
    backwardOf = d;
    return gradient;
  }

  /** Returns {@code J v}. */
  synchronized NDArray tangent(NDManager owner, Turn turn) {
    if (!isSame(backwardOf, turn.d())) {
      backward(owner, turn.d()).close();
    }
    tangentOf = turn.v();
    return Objects.requireNonNull(pass).tangent(owner, turn.v());
  }

  @SuppressWarnings("ReferenceEquality") // DJL's equals compares values.
  private static boolean isSame(@Nullable NDArray one, NDArray other) {
    return one == other;
  }

  /** Returns the pass as it is after its forward half. */
  private PassEngine.Forward fresh() {
    if (pass == null || backwardOf != null) {
      release();
      return keep(engine.forward(call()));
    }
    return pass;
  }

  private synchronized PassEngine.Forward keep(PassEngine.Forward made) {
    pass = made;
    KeptPasses.add(this, made.bytes());
    return made;
  }

  /** Frees the activations, which a later gradient computes again to the same bits. */
  synchronized void release() {
    if (pass != null) {
      KeptPasses.remove(this);
      pass.close();
    }
    pass = null;
    backwardOf = null;
    tangentOf = null;
  }

  @Override
  synchronized void close() {
    release();
    super.close();
  }
}
