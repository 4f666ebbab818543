package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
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
 * targets and the nodes' leaves, and each node that is reached seeds its inputs.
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
  private final Map<Integer, NDArray> gradient = new HashMap<>();
  private final List<NDManager> spent = new ArrayList<>();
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
    if (graph == Graph.FREE) {
      Map<Integer, NDArray> whole = Autograd.pull(owner, seeded, seeds, targets, graph);
      spent.forEach(NDManager::close);
      return whole;
    }
    carry(0);
    return gradient;
  }

  /** Carries the new seeds to the targets, and to the leaves of this many nodes. */
  private void carry(int count) {
    if (carried == seeds.size()) {
      return;
    }
    // Seeds may share a part of the graph, so one that is to be freed is walked once, at the end.
    boolean frees = graph == Graph.FREE;
    List<NDArray> ends = new ArrayList<>(leaves.subList(0, count));
    ends.addAll(frees ? List.of() : targets);
    Autograd.pull(
            owner,
            seeded.subList(carried, seeds.size()),
            seeds.subList(carried, seeds.size()),
            ends,
            frees ? Graph.KEEP : graph)
        .forEach(
            (end, cotangent) -> {
              if (end < count) {
                cotangents.merge(end, cotangent, NDArray::add);
              } else {
                gradient.merge(end - count, cotangent, NDArray::add);
              }
            });
    carried = seeds.size();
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
      return Autograd.meet(owner, from, ends)
          || !Autograd.pull(owner, from, Tensors.zerosLike(owner, from), ends, Graph.KEEP)
              .isEmpty();
    } catch (InputException e) {
      return true; // There is a path, though a freed one. That matters only if the loss takes it.
    }
  }

  /** Gives tensors their cotangents, where gradients flow to them. */
  void seed(List<NDArray> tensors, List<NDArray> values) {
    seeded.addAll(tensors);
    seeds.addAll(values);
  }

  /** Frees some seeded tensors once the gradient is done. */
  void spend(NDManager holder) {
    spent.add(holder);
  }

  /** Gives tensors the parts of one vector. */
  void seedAll(List<NDArray> tensors, NDArray vector) {
    seed(
        tensors,
        graph == Graph.EXTEND
            ? Vectors.split(owner, vector, tensors)
            : Vectors.parts(owner, vector, tensors));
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
