package org.maml4j.internal.tape;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Printable;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.torch.ReferenceCount;
import org.maml4j.kernels.internal.VectorSupport;

/** The engine of learners outside a run: our own kernels, if this JVM can run them. */
public final class LibraryEngine implements PassEngine {
  private final KernelEngine kernels = KernelEngine.whereItPays();
  private volatile @Nullable Boolean available;

  LibraryEngine() {}

  /** Says why no tape can run on our kernels in this JVM. It loads libtorch. */
  public static Optional<String> obstacle() {
    return VectorSupport.obstacle()
        .or(
            () ->
                ReferenceCount.works()
                    ? Optional.empty()
                    : Optional.of("the tape does not know this build of libtorch"));
  }

  @Override
  public boolean takes(LayerCall call) {
    return !Boolean.FALSE.equals(available) && kernels.takes(call) && isAvailable();
  }

  private synchronized boolean isAvailable() {
    if (available == null) {
      available = obstacle().isEmpty();
      VectorSupport.remedy()
          .ifPresent(
              flag ->
                  Printable.warn(
                      "Learners take libtorch's kernels. Start Java with %s for our own, which are faster."
                          .formatted(flag)));
    }
    return available;
  }

  @Override
  public Forward forward(LayerCall call) {
    return kernels.forward(call);
  }
}
