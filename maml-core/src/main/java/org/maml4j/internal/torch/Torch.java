package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.jni.JniUtils;
import java.util.List;
import java.util.stream.IntStream;

/** Loads DJL's PyTorch engine, and sets the switches that libtorch keeps for each thread. */
public final class Torch {
  private static final Engine ENGINE = load();

  private Torch() {}

  private static Engine load() {
    // Without this, loading the engine contacts a cloud metadata address.
    System.setProperty("OPT_OUT_TRACKING", "true");
    // By name, so that another engine on the class path is never picked.
    return Engine.getEngine("PyTorch");
  }

  /** Returns a new owner of tensors, which the caller closes. */
  public static NDManager newManager(Device device) {
    return ENGINE.newBaseManager(device);
  }

  /** Returns the GPUs that this build of libtorch can use, which may be none. */
  public static List<Device> gpus() {
    return IntStream.range(0, ENGINE.getGpuCount()).mapToObj(Device::gpu).toList();
  }

  /** Returns libtorch's version. */
  public static String version() {
    return ENGINE.getVersion();
  }

  /** Makes this thread record operations on tensors that need a gradient. */
  public static void recordGradients() {
    JniUtils.setGradMode(true);
  }

  /**
   * Sets how many threads each operation of the calling thread uses.
   *
   * @return the previous number
   */
  public static int useThreads(int threads) {
    // Reading first makes libtorch set this thread up now, and not later over our value.
    int previous = JniUtils.getNumThreads();
    if (previous != threads) {
      JniUtils.setNumThreads(threads);
    }
    return previous;
  }
}
