package org.maml4j.internal.tape;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Gradients;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.GradientMode;
import org.maml4j.internal.torch.Tensors;

/**
 * Passes through built-in layers that ran outside autograd's graph, and the gradients that lead
 * through them. Everything else of a user's losses and rules stays with autograd.
 *
 * <p>A node lives as long as any tensor depends on it, whichever learner made it, just as a node of
 * autograd's does. A worker has a tape of its own only so that it need not look through the
 * others'.
 */
public final class Tape {
  private static final Tape SHARED = new Tape(new LibraryEngine(), null);
  private static final Set<Tape> OWN = ConcurrentHashMap.newKeySet();
  private static final ThreadLocal<Tape> CURRENT = ThreadLocal.withInitial(() -> SHARED);

  private final @Nullable PassEngine engine;
  private final @Nullable Tape outer;
  private final List<TapeNode> nodes = new ArrayList<>();

  private Tape(@Nullable PassEngine engine, @Nullable Tape outer) {
    this.outer = outer;
    this.engine = engine;
  }

  /** Does some work, in which this thread's learners use an engine or, with none, only autograd. */
  public static <T> T using(@Nullable PassEngine engine, Supplier<T> work) {
    Tape outer = CURRENT.get();
    Tape own = new Tape(engine, outer);
    OWN.add(own);
    CURRENT.set(own);
    try {
      return work.get();
    } finally {
      own.sweep();
      own.leaveTo(outer);
      CURRENT.set(outer);
      OWN.remove(own);
    }
  }

  private synchronized void leaveTo(Tape heir) {
    nodes.forEach(heir::append);
    nodes.clear();
  }

  /**
   * Returns this thread's engine, unless DJL's own gradients are being collected, which know no
   * tape.
   */
  public static @Nullable PassEngine engine() {
    return GradientMode.isCollecting() ? null : CURRENT.get().engine;
  }

  static void add(TapeNode node) {
    CURRENT.get().append(node);
  }

  private synchronized void append(TapeNode node) {
    nodes.add(node);
  }

  /** Returns a time before all later nodes. */
  public static long now() {
    return TapeNode.now();
  }

  /** Frees the nodes on which no tensor depends any more. */
  public static void tidy() {
    CURRENT.get().sweep();
  }

  /** Returns how many nodes this thread's tape holds. */
  public static int size() {
    Tape tape = CURRENT.get();
    synchronized (tape) {
      return tape.nodes.size();
    }
  }

  /** From the newest on, since freeing a node lets go of earlier ones. */
  private synchronized void sweep() {
    for (int i = nodes.size() - 1; i >= 0; i--) {
      if (!nodes.get(i).isInUse()) {
        nodes.remove(i).close();
      }
    }
  }

  /** Returns tensors of the same values, whose history is on the tape. */
  public static NDList cut(NDManager owner, List<NDArray> tensors) {
    return CutNode.of(owner, tensors);
  }

  /** Differentiates a loss by meta-parameters, as {@link Autograd#of} does, and keeps its graph. */
  public static Gradients outer(NDManager owner, NDArray loss, List<NDArray> targets) {
    try {
      // Nearly every node leads to them, so asking each would be waste.
      return gradients(owner, loss, targets, Graph.KEEP, OptionalLong.empty());
    } catch (InputException e) {
      if (!Autograd.isFreed(e)) {
        throw e;
      }
      return inner(owner, loss, targets, Graph.KEEP, 0);
    }
  }

  /**
   * Differentiates a loss by weights to which many nodes may not lead.
   *
   * @param since a time from {@link #now} at which none of them had been made
   */
  public static Gradients inner(
      NDManager owner, NDArray loss, List<NDArray> targets, Graph graph, long since) {
    return gradients(owner, loss, targets, graph, OptionalLong.of(since));
  }

  private static Gradients gradients(
      NDManager owner, NDArray loss, List<NDArray> targets, Graph graph, OptionalLong prunedSince) {
    try (NDManager scope = owner.newSubManager()) {
      Map<TapeNode, NDArray> found = new TreeMap<>(Comparator.comparingLong(node -> node.number));
      long since = prunedSince.orElse(0);
      if (CURRENT.get().equals(SHARED)) {
        OWN.forEach(tape -> tape.find(scope, since, found));
      }
      for (Tape tape = CURRENT.get(); tape != null; tape = tape.outer) {
        tape.find(scope, since, found);
      }
      if (prunedSince.isPresent()) {
        Backpropagation.prune(scope, found, targets);
      }
      if (found.isEmpty()) {
        return Autograd.of(owner, loss, targets, graph);
      }
      Autograd.requireLoss(loss);
      GradientMode.recordWhileOpen(scope);
      Map<Integer, NDArray> reached =
          new Backpropagation(
                  scope, List.copyOf(found.keySet()), List.copyOf(found.values()), targets, graph)
              .of(loss);
      List<Integer> all = IntStream.range(0, targets.size()).boxed().toList();
      List<NDArray> values =
          all.stream()
              .map(
                  i ->
                      reached.containsKey(i)
                          ? reached.get(i)
                          : Tensors.share(scope, targets.get(i)).zerosLike())
              .toList();
      return new Gradients(
          Tensors.share(owner, values), all.stream().filter(i -> !reached.containsKey(i)).toList());
    }
  }

  /** Lists nodes with handles on their leaves, which keep them alive. */
  private synchronized void find(NDManager owner, long since, Map<TapeNode, NDArray> found) {
    List<TapeNode> recent = nodes.stream().filter(node -> node.number >= since).toList();
    if (!recent.isEmpty()) {
      NDList leaves = Tensors.share(owner, recent.stream().map(TapeNode::leaf).toList());
      for (int i = 0; i < recent.size(); i++) {
        found.put(recent.get(i), leaves.get(i));
      }
    }
  }
}
