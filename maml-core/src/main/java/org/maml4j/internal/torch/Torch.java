package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.jni.JniUtils;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.internal.Offline;

/** Loads DJL's PyTorch engine, and sets the switches that libtorch keeps for each thread. */
public final class Torch {
  private static volatile @Nullable Engine engine;

  private Torch() {}

  private static Engine engine() {
    Engine loaded = engine;
    return loaded != null ? loaded : load();
  }

  private static synchronized Engine load() {
    // Without this, loading the engine contacts a cloud metadata address.
    System.setProperty("OPT_OUT_TRACKING", "true");
    if (Offline.isSetIn(System.getenv())) {
      forbidDownloads();
    }
    try {
      // By name, so that another engine on the class path is never picked.
      engine = Engine.getEngine("PyTorch");
      return engine;
    } catch (EngineException e) {
      throw new InputException(
          "libtorch cannot be loaded: %s. Build maml.jar on this kind of system or, for a GPU build that may not download it, set PYTORCH_LIBRARY_PATH to libtorch 2.7.1's lib folder."
              .formatted(Objects.requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
  }

  /** Keeps DJL from fetching libtorch, as it would for a build that holds none. */
  public static void forbidDownloads() {
    System.setProperty("ai.djl.offline", "true");
  }

  /** Returns a new owner of tensors, which the caller closes. */
  public static NDManager newManager(Device device) {
    NDManager manager = engine().newBaseManager(device);
    manager.setName(OwnedMemory.OWNER);
    OwnedMemory.enforce();
    return manager;
  }

  /** Returns the GPUs that this build of libtorch can use, which may be none. */
  public static List<Device> gpus() {
    return IntStream.range(0, engine().getGpuCount()).mapToObj(Device::gpu).toList();
  }

  /** Returns libtorch's version. */
  public static String version() {
    return engine().getVersion();
  }

  /** Makes this thread record operations on tensors that need a gradient. */
  public static void recordGradients() {
    JniUtils.setGradMode(true);
    OwnedMemory.enforce();
  }

  /**
   * Sets how many threads each operation of the calling thread uses.
   *
   * @return the previous number
   */
  public static int useThreads(int threads) {
    engine();
    // Reading first makes libtorch set this thread up now, and not later over our value.
    int previous = JniUtils.getNumThreads();
    if (previous != threads) {
      JniUtils.setNumThreads(threads);
    }
    return previous;
  }
}
