package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.optim.Optimizer;

/**
 * An inner optimizer's state for each weight, such as its momentum. Meta-gradients flow through it.
 */
final class InnerState {
  private final Map<String, NDList> slots = new HashMap<>();

  /** Returns the same state under handles of another owner. */
  InnerState sharedWith(NDManager owner) {
    InnerState copy = new InnerState();
    slots.forEach(
        (name, state) ->
            copy.slots.put(name, state.isEmpty() ? state : Tensors.share(owner, state)));
    return copy;
  }

  /** Takes a step, counted from 1, and returns the weights that the gradient names. */
  Parameters step(Optimizer optimizer, Parameters weights, Parameters gradient, long step) {
    return gradient.map(
        (name, g) -> {
          NDArray weight = weights.get(name);
          NDList state = slots.computeIfAbsent(name, n -> optimizer.init(weight));
          NDList result = optimizer.update(weight, g, state, step);
          slots.put(name, result.subNDList(1));
          return result.head();
        });
  }

  /** Hands the history of some weights, and of their state, to the tape. */
  Parameters cut(NDManager owner, Parameters moved) {
    List<NDArray> all = moved.tensors();
    List<String> withState = moved.names().stream().filter(slots::containsKey).toList();
    withState.forEach(name -> all.addAll(slots.get(name)));
    if (all.stream().map(NDArray::getDataType).distinct().count() != 1) {
      return moved;
    }
    Iterator<NDArray> parts = Tape.cut(owner, all).iterator();
    Parameters next = moved.map((name, weight) -> parts.next());
    for (String name : withState) {
      slots.computeIfPresent(
          name, (same, state) -> new NDList(state.stream().map(old -> parts.next()).toList()));
    }
    return next;
  }
}
