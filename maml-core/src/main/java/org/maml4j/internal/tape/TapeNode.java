package org.maml4j.internal.tape;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.ReferenceCount;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/**
 * A function that autograd does not see. Its result depends on a leaf of its own, which gathers the
 * result's cotangent; {@link #pull} carries that on to the inputs.
 */
abstract class TapeNode {
  private static final AtomicLong CLOCK = new AtomicLong();

  private static final Script SCRIPT =
      Script.of(
          """
          def stand_in(values: Tensor) -> List[Tensor]:
            zero = values.new_zeros([])
            leaf = torch.requires_grad_(torch.detach(zero.expand_as(values)), True)
            # This has no derivative, so a backward pass that ignores the tape fails aloud.
            guard = torch.floor_divide(torch.requires_grad_(torch.detach(zero), True), zero + 1)
            return [leaf, values.add_(leaf).add_(guard)]
          """);

  /** Later nodes have higher numbers, and no node depends on a later one. */
  final long number = CLOCK.getAndIncrement();

  /** Owns the node's handles, which no scope or learner of the user's closes. */
  final NDManager manager = Torch.newManager(Device.cpu());

  private @Nullable NDArray leaf;
  private @Nullable ReferenceCount users;
  private long versions;

  /** Returns the number of the next node. */
  static long now() {
    return CLOCK.get();
  }

  /** Returns the tensors that the result is a function of. */
  abstract List<NDArray> inputs();

  /**
   * Returns handles on tensors that have the inputs' history, even if the node can no longer be
   * pulled.
   */
  NDList history(NDManager owner) {
    return Tensors.share(owner, inputs());
  }

  /** Refuses to go on from other values than the result was made of, as autograd does. */
  final void requireUnchanged() {
    if (Autograd.versions(inputs()) != versions) {
      throw new InputException(
          "A weight was changed in place after a pass had used it, so that pass has no gradient any"
              + " more. Use mul and sub, not muli and subi, on weights.");
    }
  }

  /** Seeds the inputs, given the result's cotangent, or none if only later nodes have left work. */
  abstract void pull(Backpropagation walk, @Nullable NDArray cotangent);

  /** Makes new values this node's result, and puts the node on the tape. */
  final NDArray publish(NDManager owner, NDArray values) {
    try (values;
        NDList both = SCRIPT.call(owner, "stand_in", values)) {
      leaf = hold(manager, List.of(both.get(0))).head();
      users = new ReferenceCount(leaf);
      versions = Autograd.versions(inputs());
      Tape.add(this);
      return Tensors.share(owner, both.get(1));
    }
  }

  /** Returns handles that last as long as their owner. */
  static NDList hold(NDManager owner, List<NDArray> tensors) {
    NDList handles = Tensors.share(owner, tensors);
    NDScope.unregister(handles);
    return handles;
  }

  final NDArray leaf() {
    return Objects.requireNonNull(leaf);
  }

  /** Tells whether any tensor still depends on the result. */
  final boolean isInUse() {
    return Objects.requireNonNull(users).isShared();
  }

  /** Frees the node, and lets go of those that it depends on. */
  void close() {
    manager.close();
  }
}
