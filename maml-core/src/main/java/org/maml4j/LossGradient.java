package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Autograd.Gradients;
import org.maml4j.internal.torch.Autograd.Graph;

/**
 * Differentiates a loss by a learner's weights, and refuses one that was computed from others.
 *
 * @param origin the meta-parameters
 * @param weights the current ones
 * @param adapted the names of those that adapt
 */
record LossGradient(Parameters origin, Parameters weights, List<String> adapted) {
  /**
   * Returns the gradient by the weights that adapt, less any that may be unused and are. All were
   * made after {@code since}.
   */
  Parameters inner(NDManager owner, NDArray loss, Graph graph, boolean allowUnused, long since) {
    if (adapted.isEmpty()) {
      throw new InputException("Every parameter is frozen or excluded, so none can adapt.");
    }
    Gradients gradients = Tape.inner(owner, loss, weights.select(adapted).tensors(), graph, since);
    List<String> unused = gradients.unused().stream().map(adapted::get).toList();
    if (unused.size() == adapted.size() && isOfOtherWeights(owner, loss)) {
      throw new InputException(
          "This loss does not depend on this learner's current weights: it is from before the last"
              + " step, or from another learner. Compute it again from this learner's forward().");
    } else if (!unused.isEmpty() && !allowUnused) {
      throw new InputException(
          "The loss does not depend on %s. Freeze them, or adapt with Adaptation.allowUnused()."
              .formatted(String.join(", ", unused)));
    }
    return Parameters.of(adapted, gradients.values())
        .select(adapted.stream().filter(name -> !unused.contains(name)).toList());
  }

  /** Of a loss that uses no weight that adapts: it may still be of those that do not. */
  private boolean isOfOtherWeights(NDManager owner, NDArray loss) {
    List<String> started = adapted.stream().filter(origin.names()::contains).toList();
    List<String> resting = origin.names().stream().filter(name -> !adapted.contains(name)).toList();
    return reaches(owner, loss, origin.select(started).tensors())
        || !reaches(owner, loss, weights.select(resting).tensors());
  }

  static boolean reaches(NDManager parent, NDArray loss, List<NDArray> inputs) {
    try (NDManager scope = parent.newSubManager()) {
      return !inputs.isEmpty()
          && Tape.inner(scope, loss, inputs, Graph.KEEP, 0).unused().size() < inputs.size();
    }
  }

  /** Returns the gradient by the meta-parameters. */
  Parameters outer(NDManager owner, NDArray loss) {
    Gradients gradients = Tape.outer(owner, loss, origin.tensors());
    if (gradients.unused().size() == origin.names().size()) {
      throw new InputException(
          "This loss does not depend on this learner's parameters. Ask the learner whose forward()"
              + " it was computed from.");
    }
    return Parameters.of(origin.names(), gradients.values()).markedAs(origin.model());
  }
}
