package org.maml4j.internal.torch;

import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.jni.JniUtils;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * The switch by which libtorch records a thread's operations for autograd. It belongs to the host
 * program, whose in-place updates fail while it is on, so maml4j only borrows it.
 */
public final class GradientMode {
  private static final ThreadLocal<GradientMode> OF_THREAD =
      ThreadLocal.withInitial(GradientMode::new);

  private static final AtomicBoolean COLLECTING = DjlMember.COLLECTING.read(null);

  private final Set<NDManager> borrowers = ConcurrentHashMap.newKeySet();
  private boolean switchedOn;

  private GradientMode() {}

  /**
   * Makes this thread record until it has closed this manager, and all others that asked. No thread
   * can set another's switch, so if another closes the last, that waits for the next to close here.
   */
  public static void recordWhileOpen(NDManager manager) {
    GradientMode mode = OF_THREAD.get();
    if (mode.borrowers.add(manager)) {
      manager.attachInternal(NDManager.nextUid(), () -> mode.release(manager));
    }
    if (!JniUtils.isGradMode()) {
      JniUtils.setGradMode(true);
      mode.switchedOn = true;
    }
    OwnedMemory.enforce();
  }

  private void release(NDManager manager) {
    borrowers.remove(manager);
    if (equals(OF_THREAD.get()) && switchedOn && borrowers.isEmpty()) {
      JniUtils.setGradMode(false);
      switchedOn = false;
    }
  }

  /** Does some work and puts the switch back, even if learners that it made stay open. */
  public static <T> T keptThrough(Supplier<T> work) {
    GradientMode outer = OF_THREAD.get();
    boolean recording = JniUtils.isGradMode();
    OF_THREAD.set(new GradientMode());
    try {
      return work.get();
    } finally {
      OF_THREAD.set(outer);
      JniUtils.setGradMode(recording);
    }
  }

  /** Tells whether the host program has one of DJL's gradient collectors open. */
  public static boolean isCollecting() {
    return COLLECTING.get();
  }
}
