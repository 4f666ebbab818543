package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.InputException;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Vectors;

/**
 * One gradient, through autograd's graph and the tape's nodes. A seed is a tensor with a cotangent,
 * and the first is the loss. From the newest node back, autograd carries the new seeds to the
 * nodes' leaves, and each node that is reached seeds its inputs. At the end autograd carries all
 * seeds to the targets.
 */
final class Backpropagation {
  private final NDManager owner;
  private final List<TapeNode> nodes;
  private final List<NDArray> leaves;
  private final List<NDArray> targets;
  private final Graph graph;
  private final List<NDArray> seeded = new ArrayList<>();
  private final List<NDArray> seeds = new ArrayList<>();
  private final Map<Integer, NDArray> cotangents = new HashMap<>();
  private final Map<TapeNode, List<ForwardNode.Turn>> turns = new HashMap<>();

  /** The seeds that have been carried to the leaves. */
  private int carried;

  /** Takes the nodes from the oldest on, and handles on their leaves. */
  Backpropagation(
      NDManager owner,
      List<TapeNode> nodes,
      List<NDArray> leaves,
      List<NDArray> targets,
      Graph graph) {
    this.owner = owner;
    this.nodes = nodes;
    this.leaves = leaves;
    this.targets = targets;
    this.graph = graph;
  }

  /** Returns the gradient by those targets that the loss depends on, by position. */
  Map<Integer, NDArray> of(NDArray loss) {
    seeded.add(loss);
    seeds.add(Tensors.share(owner, loss).onesLike());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      carry(i + 1);
      NDArray cotangent = cotangents.remove(i);
      if (cotangent != null || turns.containsKey(nodes.get(i))) {
        KeptPasses.makeRoom();
        nodes.get(i).requireUnchanged();
        nodes.get(i).pull(this, cotangent);
      }
    }
    return Autograd.pull(owner, seeded, seeds, targets, graph);
  }

  private void carry(int count) {
    if (carried < seeds.size()) {
      Autograd.pull(
              owner,
              seeded.subList(carried, seeds.size()),
              seeds.subList(carried, seeds.size()),
              leaves.subList(0, count),
              graph == Graph.EXTEND ? graph : Graph.KEEP)
          .forEach((node, cotangent) -> cotangents.merge(node, cotangent, NDArray::add));
      carried = seeds.size();
    }
  }

  /**
   * Drops the nodes from which no path leads to a target, so that neither they nor the way to them
   * are run.
   */
  static void prune(NDManager owner, Map<TapeNode, NDArray> leaves, List<NDArray> targets) {
    List<NDArray> ends = new ArrayList<>(targets);
    leaves
        .entrySet()
        .removeIf(
            node ->
                !(leads(owner, node.getKey().history(owner), ends) && ends.add(node.getValue())));
  }

  private static boolean leads(NDManager owner, List<NDArray> from, List<NDArray> ends) {
    try {
      return !from.isEmpty()
          && (Autograd.meet(owner, from, ends)
              || !Autograd.pull(owner, from, Tensors.zerosLike(owner, from), ends, Graph.KEEP)
                  .isEmpty());
    } catch (InputException e) {
      return true; // There is a path, though a freed one. That matters only if the loss takes it.
    }
  }

  /** Gives tensors their cotangents, where gradients flow to them. */
  void seed(List<NDArray> tensors, List<NDArray> values) {
    NDList pairs = Autograd.tracked(owner, tensors, values);
    seeded.addAll(pairs.subList(0, pairs.size() / 2));
    seeds.addAll(pairs.subList(pairs.size() / 2, pairs.size()));
  }

  /** Gives tensors the parts of one vector. */
  void seedAll(List<NDArray> tensors, NDArray vector) {
    seed(tensors, Vectors.split(owner, vector, tensors));
  }

  /** Returns the turns that later nodes have left for a forward node. */
  List<ForwardNode.Turn> turnsOf(ForwardNode node) {
    return turns.computeIfAbsent(node, unused -> new ArrayList<>());
  }

  /** Returns the owner of what lasts until the gradient is done. */
  NDManager owner() {
    return owner;
  }

  Graph graph() {
    return graph;
  }
}
