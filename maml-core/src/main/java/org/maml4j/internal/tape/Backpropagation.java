package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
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
  private final Map<Integer, Boolean> leading = new HashMap<>();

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

  /**
   * Returns the gradient by those targets that the loss depends on, by position.
   *
   * @param prunes whether to ask of each node if it leads to a target, before its passes are run
   */
  Map<Integer, NDArray> of(NDArray loss, boolean prunes) {
    seeded.add(loss);
    seeds.add(Tensors.share(owner, loss).onesLike());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      carry(i + 1);
      NDArray cotangent = cotangents.remove(i);
      if ((cotangent != null || turns.containsKey(nodes.get(i))) && (!prunes || leads(i))) {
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

  private boolean leads(int node) {
    Boolean known = leading.get(node);
    if (known == null && Autograd.meet(owner, nodes.get(node).inputs(), targets)) {
      return true;
    } else if (known == null) {
      List<NDArray> tracked = Autograd.tracked(owner, nodes.get(node).inputs());
      List<NDArray> ends =
          Stream.concat(leaves.subList(0, node).stream(), targets.stream()).toList();
      Set<Integer> reached =
          tracked.isEmpty()
              ? Set.of()
              : Autograd.pull(owner, tracked, Tensors.zerosLike(owner, tracked), ends, Graph.KEEP)
                  .keySet();
      known =
          reached.stream().anyMatch(end -> end >= node) || reached.stream().anyMatch(this::leads);
      leading.put(node, known);
    }
    return known;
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
