package org.maml4j.internal.torch;

import com.sun.jna.Function;
import com.sun.jna.Platform;

/**
 * Keeps glibc from handing freed tensors back to the system. Each step allocates the same large
 * blocks again, and would otherwise pay a page fault for every 4 KB of them.
 */
public final class Allocator {
  private static final int TRIM_THRESHOLD = -1;
  private static final int TOP_PAD = -2;
  private static final int MMAP_THRESHOLD = -3;

  private Allocator() {}

  /**
   * Makes the process keep its peak of native memory. It does nothing without glibc, or if the user
   * has tuned the allocator through the environment.
   */
  public static void keepFreedMemory() {
    boolean tuned =
        System.getenv().keySet().stream()
            .anyMatch(name -> name.matches("GLIBC_TUNABLES|MALLOC_(TRIM|TOP|MMAP)_.*"));
    if (tuned || !Platform.isLinux()) {
      return;
    }
    try {
      Function mallopt = Function.getFunction(Platform.C_LIBRARY_NAME, "mallopt");
      mallopt.invokeInt(new Object[] {TRIM_THRESHOLD, 1 << 30});
      // A thread's heaps are 64 MB each, and an empty one is kept only if the pad is as large.
      mallopt.invokeInt(new Object[] {TOP_PAD, 64 << 20});
      mallopt.invokeInt(new Object[] {MMAP_THRESHOLD, 32 << 20});
    } catch (LinkageError anotherLibc) {
      // Only speed is lost.
    }
  }
}
