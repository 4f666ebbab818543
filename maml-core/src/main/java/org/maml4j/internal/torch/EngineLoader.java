package org.maml4j.internal.torch;

import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.util.ClassLoaderUtils;
import ai.djl.util.Utils;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import org.maml4j.InputException;

/** Loads DJL's PyTorch engine without letting it report, or says why it cannot be loaded. */
final class EngineLoader {
  private EngineLoader() {}

  static Engine load(boolean offline) {
    requireOneVersion(ClassLoaderUtils.getContextClassLoader());
    // DJL reports only while its class Engine is initialised, which any static call brings about.
    unreported(System.getenv(), Engine::getAllEngines);
    try {
      return offline ? DjlSwitch.OFFLINE.during(EngineLoader::pyTorch) : pyTorch();
    } catch (EngineException e) {
      throw new InputException(explain(Objects.requireNonNullElse(e.getCause(), e)), e);
    }
  }

  /** By name, so that another engine on the class path is never picked. */
  private static Engine pyTorch() {
    return Engine.getEngine("PyTorch");
  }

  /** Does some work under both switches, either of which stops the report. */
  static <T> T unreported(Map<String, String> variables, Supplier<T> work) {
    if (DjlSwitch.NO_REPORT.isOverruledBy(variables)
        && DjlSwitch.OFFLINE.isOverruledBy(variables)) {
      throw new InputException(
          "OPT_OUT_TRACKING and DJL_OFFLINE are both set, but neither to \"true\", so DJL would"
              + " contact a cloud's metadata address. Set OPT_OUT_TRACKING=true, or unset it.");
    }
    return DjlSwitch.NO_REPORT.during(() -> DjlSwitch.OFFLINE.during(work));
  }

  /** Where versions differ, DJL would try to download another JNI library. */
  static void requireOneVersion(ClassLoader jars) {
    Optional<String> jni = property(jars, "jnilib/pytorch.properties", "jni_version");
    if (jni.isEmpty()) {
      return;
    }
    String[] made = jni.get().split("-", 2); // libtorch's version, then DJL's
    property(jars, "ai/djl/engine/api.properties", "djl_version")
        .ifPresent(found -> requireSame("ai.djl:api", found, made[1]));
    property(jars, "pytorch-engine.properties", "djl_version")
        .ifPresent(found -> requireSame("pytorch-engine", found, made[1]));
    if (Utils.getEnvOrSystemProperty("PYTORCH_LIBRARY_PATH") == null) {
      property(jars, "native/lib/pytorch.properties", "version")
          .ifPresent(found -> requireSame("pytorch-native", found.split("-", 2)[0], made[0]));
    }
  }

  private static void requireSame(String jar, String found, String wanted) {
    if (!found.equals(wanted)) {
      throw new InputException(
          "The class path holds %s %s, but its pytorch-jni was built for %s. Remove your own dependencies on ai.djl and ai.djl.pytorch, or match their versions to maml4j's."
              .formatted(jar, found, wanted));
    }
  }

  private static Optional<String> property(ClassLoader jars, String file, String key) {
    URL url = jars.getResource(file);
    if (url == null) {
      return Optional.empty();
    }
    try (InputStream in = url.openStream()) {
      Properties properties = new Properties();
      properties.load(in);
      return Optional.ofNullable(properties.getProperty(key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String explain(Throwable failure) {
    String cause = String.valueOf(failure.getMessage());
    String remedy =
        cause.contains("GLIBC")
            ? "It needs glibc 2.29 and GCC 9's libstdc++ or later, wherever maml.jar is built. Run"
                + " it in a container with a newer Linux."
            : "Build maml.jar on this kind of system or, for a GPU build that may not download it,"
                + " set PYTORCH_LIBRARY_PATH to libtorch 2.7.1's lib folder and"
                + " PYTORCH_FLAVOR=cu128.";
    return "libtorch cannot be loaded: %s. %s".formatted(cause, remedy);
  }
}
