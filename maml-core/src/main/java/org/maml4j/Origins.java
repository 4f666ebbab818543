package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Torch;

/**
 * The tensors at which learners' graphs start. Open learners of the same {@link Parameters} share
 * them, so that a loss summed over those learners has the summed gradient.
 */
final class Origins {
  private record Start(Parameters parameters, List<String> learned) {}

  private static final Map<Start, Origins> OPEN = new HashMap<>();

  private final NDManager manager;
  private final Parameters roots;
  private int holders;

  private Origins(Start start) {
    List<NDArray> tensors = start.parameters().select(start.learned()).tensors();
    manager = Torch.newManager(start.parameters().tensors().get(0).getDevice());
    NDList made = Autograd.roots(manager, tensors);
    NDScope.unregister(made); // They outlive any scope of the first learner's.
    roots = Parameters.of(start.learned(), made).markedAs(start.parameters().model());
  }

  /** Returns the origin of the learned parameters, which lasts while any holder is open. */
  static synchronized Parameters hold(
      NDManager holder, Parameters parameters, List<String> learned) {
    Start start = new Start(parameters, learned);
    Origins shared = OPEN.computeIfAbsent(start, Origins::new);
    shared.holders++;
    holder.attachInternal(NDManager.nextUid(), () -> shared.release(start));
    return shared.roots;
  }

  private void release(Start start) {
    synchronized (Origins.class) {
      if (--holders == 0) {
        OPEN.remove(start);
        manager.close();
      }
    }
  }
}
