package org.maml4j.kernels.internal;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/**
 * Calls kernels on tiny inputs, until the optimising compiler has taken each. Before that, vector
 * code puts every value on the heap and is hundreds of times slower, so a kernel is ready once it
 * allocates nothing. Every branch is taken, since a new one would send it back to the interpreter.
 */
final class WarmUp {
  private static final int N = Kernels.PANEL;

  /** Enough rounds of a kernel's loop for the compiler to see that it is what matters. */
  private static final int DEPTH = 24;

  /** After this many calls a kernel is in the compiler's queue, and more would only hold it up. */
  private static final int EAGER = 900;

  private static final int CALLS = 5;
  private static final long PATIENCE_NANOS = 20_000_000_000L;

  private final Kernels kernels;
  private final float[] a = new float[8 * DEPTH * N];
  private final float[] b = new float[8 * DEPTH * N];

  private interface Sized {
    MatrixProduct apply(int call, int columns);
  }

  WarmUp(Kernels kernels) {
    this.kernels = kernels;
  }

  /** Readies what every network uses. */
  void products() {
    MatrixProduct product = new MatrixProduct(kernels);
    Sized sized =
        (i, columns) ->
            product.of(1 + i % 5, DEPTH, columns).right(a, 0, N).runs(i % 7 == 0 ? 2 : 1, 0, 0);
    float[] ones = new float[DEPTH];
    Arrays.fill(ones, 1);
    Kernels.AdamStep adam = new Kernels.AdamStep(1, 1, 1, 1, 1);
    ready(
        i ->
            (i % 4 < 2
                    ? sized.apply(i, 2 * N).left(a, 0, N)
                    : sized.apply(i, 2 * N).leftTransposed(a, 0, N))
                .into(b, 0, N, i % 2 == 0),
        i -> sized.apply(i, N).left(a, 0, N).into(b, 0, N, i % 2 == 0),
        i -> sized.apply(i, N).leftTransposed(a, 0, N).into(b, 0, N, i % 2 == 0),
        i ->
            sized
                .apply(i, 3 * N)
                .left(ones, 0, 0)
                .runs(1, 0, 0)
                .sparse(true)
                .into(b, 0, N, i % 2 == 0),
        i -> kernels.adam(b, a, a, a, 0, DEPTH * N, adam),
        i -> kernels.sums(a, a, 0, DEPTH / 2, N, b),
        i -> kernels.combine(b, a, a, 0, i % 16 == 0 ? 0 : DEPTH / 2, N, a, i % 2 == 0),
        i -> kernels.gate(b, a, 0, DEPTH / 2 * N),
        i -> kernels.add(b, 0, 1, a, 0, DEPTH / 2 * N));
  }

  /** Readies the rest: pooling, convolutions of stride 1, and activations that stand alone. */
  void rest() {
    FeatureMap map = new FeatureMap(2, DEPTH, N);
    Transform.Walk walk = new Transform.Walk(DEPTH / 3, N, N, N, N, N);
    ready(
        i -> kernels.scale(b, a, DEPTH / 2 * N, 1, 1),
        i -> kernels.pool(map, a, 0, a, b, b, 0),
        i -> kernels.pick(map, a, 0, b, a, 0),
        i -> kernels.unpool(map, b, 0, a, a, 0, i % 2 == 0),
        i -> kernels.transform(Transform.INPUT, walk, a, 0, b, 0),
        i -> kernels.transform(Transform.OUTPUT, walk, a, 0, b, 0),
        i -> kernels.transform(Transform.GRADIENT, walk, a, 0, b, 0));
  }

  private static void ready(IntConsumer... calls) {
    long start = System.nanoTime();
    List<IntConsumer> slow = new ArrayList<>(List.of(calls));
    // In turn, because the compiler's queue drops a method that is no longer called.
    for (int done = 0;
        !slow.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS;
        done += CALLS) {
      int first = done;
      slow.removeIf(call -> !allocates(call, first));
      if (done > EAGER) {
        LockSupport.parkNanos(4_000_000);
      }
    }
  }

  private static boolean allocates(IntConsumer call, int first) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = first; i < first + CALLS; i++) {
      call.accept(i);
    }
    return threads.getCurrentThreadAllocatedBytes() > before;
  }
}
