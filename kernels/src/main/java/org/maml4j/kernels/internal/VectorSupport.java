package org.maml4j.kernels.internal;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The one place that says whether this JVM can run vector code at speed, and loads it. */
public final class VectorSupport {
  private static final String MODULE = "jdk.incubator.vector";

  /** The warm-ups that have been started, by whether they are of all kernels. */
  private static final Map<Boolean, CompletableFuture<Void>> WARM = new ConcurrentHashMap<>();

  private VectorSupport() {}

  /**
   * Loads the JDK's module without a flag, which a jar's manifest cannot give. It needs the
   * manifest's {@code Add-Exports: java.base/jdk.internal.module}, and does nothing otherwise.
   */
  public static void load() {
    try {
      if (!isLoaded()) {
        Class.forName("jdk.internal.module.Modules")
            .getMethod("loadModule", String.class)
            .invoke(null, MODULE);
      }
    } catch (ReflectiveOperationException e) {
      // A run then takes libtorch, and names the flag.
    }
  }

  private static boolean isLoaded() {
    try {
      Class.forName(MODULE + ".FloatVector", false, VectorSupport.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** Says why the kernels cannot run here, and what would mend that. */
  public static Optional<String> obstacle() {
    return ofJvm()
        .or(() -> remedy().map(flag -> "the Vector API is not loaded; start Java with " + flag));
  }

  /** Returns the flag that would let the kernels run, if nothing else is missing. */
  public static Optional<String> remedy() {
    return isLoaded() || ofJvm().isPresent()
        ? Optional.empty()
        : Optional.of("--add-modules " + MODULE);
  }

  private static Optional<String> ofJvm() {
    if (flag("UseCompiler").isEmpty() || isOn("UseJVMCICompiler")) {
      return Optional.of(
          "they need HotSpot's own compiler, and the module jdk.management to tell it");
    } else if (!isOn("UseFMA") || number("MaxVectorSize") < 16) {
      return Optional.of(
          "this processor or JVM has no vector instruction for a fused multiply-add");
    } else if (!isOn("UseCompiler")
        || (isOn("TieredCompilation") && number("TieredStopAtLevel") < 4)) {
      return Optional.of(
          "Java's optimising compiler is off; start Java without -XX:TieredStopAtLevel");
    }
    return Optional.empty();
  }

  private static boolean isOn(String flag) {
    return flag(flag).equals("true");
  }

  private static int number(String flag) {
    return flag(flag).isEmpty() ? 0 : Integer.parseInt(flag(flag));
  }

  /** Returns one of HotSpot's flags, or nothing on a JVM that lacks it. */
  private static String flag(String name) {
    try {
      HotSpotDiagnosticMXBean jvm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return jvm == null ? "" : jvm.getVMOption(name).getValue();
    } catch (IllegalArgumentException | NoClassDefFoundError e) {
      return "";
    }
  }

  /** Starts to compile the kernels in the background. There must be no {@link #obstacle}. */
  @SuppressWarnings("FutureReturnValueIgnored") // Whoever asks for the kernels joins it.
  public static void warmUp() {
    warm(false);
  }

  private static CompletableFuture<Void> warm(boolean all) {
    CompletableFuture<Void> before = all ? warm(false) : CompletableFuture.completedFuture(null);
    return WARM.computeIfAbsent(
        all,
        unused ->
            before.thenRunAsync(
                () -> {
                  WarmUp warmUp = new WarmUp(VectorKernels.create());
                  if (all) {
                    warmUp.rest();
                  } else {
                    warmUp.products();
                  }
                },
                VectorSupport::inBackground));
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "maml4j-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns the kernels once they are compiled: all, or only those that every network uses. */
  public static Kernels kernels(boolean all) {
    warm(all).join();
    return VectorKernels.create();
  }
}
