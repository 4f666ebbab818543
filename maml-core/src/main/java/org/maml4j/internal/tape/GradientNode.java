package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Vectors;

/** A gradient g = Jᵀ d of some layers, as a function of their inputs and of d. */
final class GradientNode extends TapeNode {
  private final ForwardNode forward;
  private final NDArray d;

  private GradientNode(ForwardNode forward, NDArray d) {
    this.forward = forward;
    // The handle on its leaf keeps the forward node alive.
    this.d = hold(manager, List.of(d, forward.leaf())).head();
  }

  /** Computes the gradient, and records that. */
  static NDArray of(NDManager owner, ForwardNode forward, NDArray d) {
    GradientNode node = new GradientNode(forward, d);
    try {
      return node.publish(owner, forward.backward(owner, node.d));
    } catch (RuntimeException | Error e) {
      node.close();
      throw e;
    }
  }

  @Override
  List<NDArray> inputs() {
    return Stream.concat(forward.inputs().stream(), Stream.of(d)).toList();
  }

  @Override
  NDList history(NDManager owner) {
    return forward.history(owner).addAll(Tensors.share(owner, List.of(d)));
  }

  @Override
  void pull(Backpropagation walk, @Nullable NDArray cotangent) {
    NDArray v = Objects.requireNonNull(cotangent);
    if (walk.graph() == Graph.EXTEND) {
      byAutograd(walk, v);
    } else {
      ForwardNode.Turn turn = new ForwardNode.Turn(d, v);
      walk.seed(List.of(d), List.of(forward.tangent(walk.owner(), turn)));
      walk.turnsOf(forward).add(turn);
    }
  }

  /** The passes have no third derivative, so autograd computes g again and differentiates that. */
  private void byAutograd(Backpropagation walk, NDArray v) {
    NDManager owner = walk.owner();
    List<NDArray> inputs = inputs();
    // Views of their own make these partial derivatives, although d depends on the weights.
    NDList own = Autograd.leaves(owner, inputs);
    List<NDArray> free = own.subList(0, own.size() - 1);
    NDArray z = forward.call().byAutograd(owner, free);
    Map<Integer, NDArray> g =
        Autograd.pull(owner, List.of(z), List.of(own.get(free.size())), free, Graph.EXTEND);
    NDList along = Vectors.split(owner, v, free);
    Map<Integer, NDArray> pulled =
        Autograd.pull(
            owner,
            List.copyOf(g.values()),
            g.keySet().stream().map(i -> along.get(i)).toList(),
            own,
            Graph.EXTEND);
    walk.seed(pulled.keySet().stream().map(inputs::get).toList(), List.copyOf(pulled.values()));
  }
}
