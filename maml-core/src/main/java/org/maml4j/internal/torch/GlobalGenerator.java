package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.jni.JniUtils;
import java.util.Arrays;
import java.util.function.Supplier;

/** The one random generator that libtorch keeps for all threads, lent to one of them at a time. */
public final class GlobalGenerator {
  private GlobalGenerator() {}

  /**
   * Does some work whose random numbers follow from the seed. The generator's state cannot be saved
   * from Java, so it is left at a seed drawn from that state: what the host draws next follows from
   * its own seed, and not from this one.
   */
  public static synchronized <T> T seeded(long seed, Supplier<T> work) {
    long hosts = drawSeed();
    JniUtils.setSeed(seed);
    try {
      return work.get();
    } finally {
      JniUtils.setSeed(hosts);
    }
  }

  private static long drawSeed() {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      return manager.randomInteger(0, Long.MAX_VALUE, new Shape(1), DataType.INT64)
          .toLongArray()[0];
    }
  }

  /** Does some work on the CPU, and tells whether it drew a random number. */
  public static boolean isUsedBy(Runnable work) {
    return !Arrays.equals(nextAfter(() -> {}), nextAfter(work));
  }

  private static float[] nextAfter(Runnable work) {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      return seeded(
          0,
          () -> {
            work.run();
            return manager.randomUniform(0, 1, new Shape(4)).toFloatArray();
          });
    }
  }
}
