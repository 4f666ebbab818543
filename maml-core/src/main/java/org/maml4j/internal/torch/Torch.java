package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.jni.JniUtils;
import ai.djl.util.cuda.CudaUtils;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Offline;

/** DJL's PyTorch engine, loaded at its first use: its tensors' owners, devices and threads. */
public final class Torch {
  private static volatile @Nullable Engine engine;
  private static volatile boolean offline;

  private Torch() {}

  private static Engine engine() {
    Engine loaded = engine;
    return loaded != null ? loaded : load();
  }

  private static synchronized Engine load() {
    if (engine == null) {
      engine = EngineLoader.load(offline || Offline.isSetIn(System.getenv()));
    }
    return engine;
  }

  /** Keeps DJL from fetching libtorch, as it would for a build that holds none. */
  public static void forbidDownloads() {
    offline = true;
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

  /** Returns the version of the CUDA runtime through which DJL sees a GPU, if it sees one. */
  public static Optional<String> cudaRuntime() {
    if (!CudaUtils.hasCuda()) {
      return Optional.empty();
    }
    int version = CudaUtils.getCudaVersion();
    return Optional.of(version / 1000 + "." + version % 1000 / 10);
  }

  /** Returns libtorch's version. */
  public static String version() {
    return engine().getVersion();
  }

  /** Returns how many threads each operation of the calling thread uses. */
  public static int threads() {
    engine();
    return JniUtils.getNumThreads();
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
