package org.maml4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import javax.tools.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;

class ExamplesTest {
  @TempDir static Path classes;

  static List<Example> examples() throws IOException {
    return Example.in(Path.of(System.getProperty("basedir")).getParent());
  }

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
    for (Example example : examples()) {
      Path file = classes.resolve(example.className() + ".java");
      arguments.add(Files.writeString(file, example.source()).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors).isZero();
  }

  @BeforeAll
  static void makeTheFilesThatExamplesName() throws IOException {
    Path runs = Path.of("runs").toAbsolutePath();
    assertThat(runs)
        .as("The test needs Maven's working directory")
        .endsWithRaw(Path.of("work/runs"));
    FileUtils.deleteDirectory(runs.toFile());
    pictures("birds", 40, 10);
    pictures("support", 2, 2);
    pictures("more-photos", 1, 2);
    Given.runDir = Experiments.train(Given.tiny(Config.defaults().with("dataset", "glyphs"))).dir();
  }

  private static void pictures(String folder, int classes, int each) throws IOException {
    for (int i = 0; i < classes * each; i++) {
      BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
      image.setRGB(i % 16, i / 16 % 16, 0xffffff - i);
      Path parent = Files.createDirectories(Path.of(folder, "class" + i / each));
      ImageIO.write(image, "png", parent.resolve(i + ".png").toFile());
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void runsToItsEnd(Example example) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        Given given =
            (Given) loader.loadClass(example.className()).getConstructor().newInstance()) {
      assertThatNoException().as("%s", example).isThrownBy(given::run);
    }
  }
}
