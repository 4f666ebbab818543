package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.maml4j.internal.Printable;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;

/**
 * Notices an inner loss that uses a gradient, whose meta-gradient libtorch's batch norm gets wrong.
 */
final class ThirdDerivatives {
  private static final AtomicBoolean TOLD = new AtomicBoolean();

  private final List<NDArray> gradients = new ArrayList<>();

  /** Notes a gradient that the user has been given. */
  void note(NDManager owner, Parameters gradient) {
    gradients.addAll(
        Tensors.share(
            owner,
            gradient.tensors().stream()
                .filter(part -> Autograd.isTracked(List.of(part)))
                .toList()));
  }

  /** Warns, once, of a loss that depends on one of those. */
  void check(NDManager owner, NDArray loss) {
    if (!TOLD.get() && LossGradient.reaches(owner, loss, gradients) && !TOLD.getAndSet(true)) {
      Printable.warn(
          "This inner loss uses a gradient, so its meta-gradient needs a third derivative, which"
              + " libtorch's batch norm gets wrong. It is exact on the tape, and without batch"
              + " norm.");
    }
  }
}
