package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.maml4j.Maml;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Predictor;
import org.maml4j.formats.internal.arrays.Safetensors;

/** builtin:omniglot, on shapes that are drawn here. */
class BuiltInModelTest extends CommandLineFixture {
  private static final String MODEL = "builtin:omniglot";

  /**
   * Each shape is one stroke through points of a 3 x 3 grid, which are numbered as on a telephone.
   */
  private static final Map<String, String> SHAPES =
      Map.of(
          "box", "13971", "zed", "1379", "en", "7193", "vee", "183", "ell", "179", "roof", "7297");

  private void draw(String file, String points, int size, Color pen, Color paper)
      throws IOException {
    Random shake = new Random(file.hashCode());
    BufferedImage page = new BufferedImage(3 * size, 2 * size, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = page.createGraphics();
    graphics.setBackground(paper);
    graphics.clearRect(0, 0, page.getWidth(), page.getHeight());
    graphics.setColor(pen);
    graphics.setStroke(new BasicStroke(size / 25f));
    int left = 5 + shake.nextInt(size);
    int[] xs =
        points
            .chars()
            .map(c -> left + (c - '1') % 3 * size / 2 + shake.nextInt(size / 12))
            .toArray();
    int[] ys =
        points.chars().map(c -> 9 + (c - '1') / 3 * size / 2 + shake.nextInt(size / 12)).toArray();
    graphics.drawPolyline(xs, ys, xs.length);
    Path path = dir.resolve(file);
    Files.createDirectories(path.getParent());
    ImageIO.write(page, file.substring(file.length() - 3), path.toFile());
  }

  @BeforeEach
  void drawShapes() throws IOException {
    for (Map.Entry<String, String> shape : SHAPES.entrySet()) {
      draw("own/test/" + shape.getKey() + "/a.png", shape.getValue(), 50, Color.BLACK, Color.WHITE);
      draw("new/" + shape.getKey() + ".jpg", shape.getValue(), 300, Color.BLUE, Color.LIGHT_GRAY);
    }
  }

  @Test
  void itNamesDrawingsOfAnotherSizePenAndPaper() {
    Reply reply = ask("predict " + MODEL + " --support DIR/own/test DIR/new");
    assertThat(reply.err()).doesNotContain("Warning");
    assertThat(reply.out().lines())
        .hasSize(6)
        .allMatch(line -> line.matches(".*\\b(\\w+)\\.jpg\t\\1\t.*"));
  }

  @Test
  void aNegativeIsRefusedByName() throws IOException {
    draw("chalk.png", "183", 50, Color.WHITE, Color.BLACK);
    assertThat(refusal("predict " + MODEL + " --support DIR/own/test DIR/chalk.png"))
        .contains("chalk.png", "invert it");
  }

  @Test
  void itIsTestedOnAFolderOfDrawingsAsTheyAre() throws IOException {
    for (String name : SHAPES.keySet()) {
      Files.move(dir.resolve("new/" + name + ".jpg"), dir.resolve("own/test/" + name + "/b.jpg"));
    }
    Reply reply =
        ask(
            "eval "
                + MODEL
                + " --dataset folder --data-dir DIR/own --ways 6 --queries 1 --test-tasks 2");
    assertThat(reply.out()).as(reply.err()).contains("accuracy 100.00");
    assertThat(reply.err()).doesNotContain("Invert");
  }

  @Test
  void itServesAsAnyOtherRunDoes() {
    remarks("export " + MODEL + " --out DIR/weights.safetensors");
    assertThat(Safetensors.read(dir.resolve("weights.safetensors")).tensors())
        .containsKey("embedding.linear.weight");
    assertThat(ask("table " + MODEL).out()).contains("meta-baseline");
    assertThat(Config.fromRun(Path.of(MODEL)).toMap()).containsEntry("resize", "ink");
    try (Maml loaded = Experiments.load(Path.of(MODEL))) {
      assertThat(loaded.weights()).containsKey("features.4.conv.weight");
    }
  }

  /** As Lake et al. test: 20 characters of one alphabet, each shown once by the same person. */
  @Test
  @EnabledIfSystemProperty(
      named = "slow",
      matches = ".*",
      disabledReason = "It takes five minutes; -Dslow runs it.")
  void itNamesOtherPeoplesDrawingsWithinEachEvaluationAlphabet() throws IOException {
    Path zip =
        Path.of(
            String.valueOf(System.getenv("MAML_DATA_DIR")), "omniglot", "images_evaluation.zip");
    assumeTrue(Files.exists(zip), "MAML_DATA_DIR does not hold omniglot/images_evaluation.zip");
    Random random = new Random(0);
    SummaryStatistics accuracy = new SummaryStatistics();
    try (FileSystem files = FileSystems.newFileSystem(zip)) {
      for (Path alphabet : sorted(files.getPath("images_evaluation"))) {
        for (int repeat = 0; repeat < 60; repeat++) {
          accuracy.addValue(oneShot(sorted(alphabet), repeat % 20, random));
        }
      }
    }
    System.out.printf(
        "%d tasks: %.4f +- %.4f%n",
        accuracy.getN(),
        accuracy.getMean(),
        1.96 * accuracy.getStandardDeviation() / Math.sqrt(accuracy.getN()));
    // Their convolutional network has 86.5 %.
    assertThat(accuracy.getMean()).isGreaterThan(0.865);
  }

  private static List<Path> sorted(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return new ArrayList<>(all.sorted().toList());
    }
  }

  private double oneShot(List<Path> characters, int teacher, Random random) throws IOException {
    Collections.shuffle(characters, random);
    int[] people =
        IntStream.concat(IntStream.of(teacher), random.ints(0, 20)).distinct().limit(4).toArray();
    Path task = Files.createTempDirectory(dir, "task");
    for (int way = 0; way < 20; way++) {
      for (int i = 0; i < people.length; i++) {
        Path folder =
            Files.createDirectories(task.resolve((i == 0 ? "support/" : "queries/") + way));
        Files.copy(sorted(characters.get(way)).get(people[i]), folder.resolve(i + ".png"));
      }
    }
    try (Predictor predictor = Experiments.adapt(Path.of(MODEL), task.resolve("support"))) {
      return predictor.predict(List.of(task.resolve("queries"))).stream()
          .mapToInt(each -> each.image().getParent().endsWith(each.label()) ? 1 : 0)
          .average()
          .orElseThrow();
    }
  }
}
