package org.maml4j.internal.torch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;

class EngineLoaderTest {
  private static List<String> switches() {
    return Arrays.asList(
        System.getProperty("OPT_OUT_TRACKING"), System.getProperty("ai.djl.offline"));
  }

  @Test
  void reportsAreOffWhileDjlStartsAndTheHostsPropertiesComeBack() {
    List<String> before = switches();

    assertThat(EngineLoader.unreported(Map.of(), EngineLoaderTest::switches))
        .containsExactly("true", "true");
    assertThat(switches()).isEqualTo(before);
    assertThatThrownBy(() -> EngineLoader.unreported(Map.of(), () -> fail("broken")))
        .hasMessage("broken");
    assertThat(switches()).isEqualTo(before);
  }

  @Test
  void djlIsNotStartedWhereTheEnvironmentOverrulesBothSwitches() {
    assertThat(EngineLoader.unreported(Map.of("OPT_OUT_TRACKING", "1"), () -> "started"))
        .isEqualTo("started");
    assertThatThrownBy(
            () ->
                EngineLoader.unreported(
                    Map.of("OPT_OUT_TRACKING", "1", "DJL_OFFLINE", "1"), () -> "started"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("OPT_OUT_TRACKING=true");
  }

  @ParameterizedTest
  @CsvSource({
    "ai/djl/engine/api.properties, djl_version=0.30.0, api 0.30.0, 0.36.0",
    "pytorch-engine.properties, djl_version=0.31.1, pytorch-engine 0.31.1, 0.36.0",
    "native/lib/pytorch.properties, version=2.5.1-20241113, pytorch-native 2.5.1, 2.7.1"
  })
  void mixedVersionsAreBothNamed(
      String file, String line, String found, String wanted, @TempDir Path jars)
      throws IOException {
    write(jars.resolve("jnilib/pytorch.properties"), "jni_version=2.7.1-0.36.0");
    write(jars.resolve(file), line);

    try (URLClassLoader loader = new URLClassLoader(new URL[] {jars.toUri().toURL()}, null)) {
      assertThatThrownBy(() -> EngineLoader.requireOneVersion(loader))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll(found, wanted);
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  @Test
  void anOldGlibcIsNotBlamedOnTheBuild() {
    assertThat(
            EngineLoader.explain(
                new UnsatisfiedLinkError("libm.so.6: version `GLIBC_2.29' not found")))
        .contains("glibc 2.29", "container")
        .doesNotContain("Build maml.jar");
    assertThat(EngineLoader.explain(new IOException("Offline mode is enabled")))
        .contains("PYTORCH_FLAVOR=cu128");
  }
}
