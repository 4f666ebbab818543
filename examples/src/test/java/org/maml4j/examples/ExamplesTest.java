package org.maml4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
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
    rows();
    pictures("birds", 40, 10);
    pictures("support", 2, 2);
    pictures("more-photos", 1, 2);
    Given.runDir = Experiments.train(Given.tiny(Config.defaults().with("dataset", "glyphs"))).dir();
  }

  private static void rows() throws IOException {
    Files.writeString(Path.of("intents.csv"), messages(400));
    Files.writeString(Path.of("labelled.csv"), messages(20));
    Files.writeString(Path.of("new.csv"), "message\nabout topic1\n");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(Path.of("embeddings.npz")))) {
      ByteBuffer x = npy(zip, "x", "<f4", "400, 1");
      IntStream.range(0, 400).forEach(x::putFloat);
      zip.write(x.array());
      ByteBuffer y = npy(zip, "y", "<i4", "400,");
      IntStream.range(0, 400).forEach(i -> y.putInt(i / 10));
      zip.write(y.array());
    }
    Config table =
        Config.of(
            Map.of(
                "dataset",
                "table",
                "data-dir",
                "intents.csv",
                "label",
                "intent",
                "text",
                "message",
                "iterations",
                1,
                "valid-every",
                0,
                "test-tasks",
                0));
    Given.tableRunDir = Experiments.train(table).dir();
  }

  private static String messages(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "intent%s,about topic%s once more %s".formatted(i / 10, i / 10, i))
        .collect(Collectors.joining("\n", "intent,message\n", "\n"));
  }

  /** Starts an array of 400 values, and returns room for them. */
  private static ByteBuffer npy(ZipOutputStream zip, String name, String type, String shape)
      throws IOException {
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n".formatted(type, shape);
    zip.putNextEntry(new ZipEntry(name + ".npy"));
    zip.write(
        ("\223NUMPY\1\0" + (char) header.length() + "\0" + header)
            .getBytes(StandardCharsets.ISO_8859_1));
    return ByteBuffer.allocate(1600).order(ByteOrder.LITTLE_ENDIAN);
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
