package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.analysis.Grid;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.tasksets.Split;

class UnevenRunsTest {
  @TempDir static Path classes;
  @TempDir Path dir;

  @BeforeAll
  static void drawImages() throws IOException {
    Random random = new Random(0);
    for (int i = 0; i < 30 * 4; i++) {
      BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
      image.setRGB(0, 0, 4, 4, random.ints(16).toArray(), 0, 4);
      Path folder = Files.createDirectories(classes.resolve("c" + i / 4));
      ImageIO.write(image, "png", folder.resolve(i + ".png").toFile());
    }
  }

  private Config config(String folder) {
    return Runs.glyphs(dir.resolve(folder))
        .with("dataset", "folder")
        .with("data-dir", classes)
        .with("image-size", 4)
        .with("model", "omniglot-fc")
        .with("meta-batch-size", 2)
        .with("ways", "2..4")
        .with("shots", "1..2");
  }

  private static Config options(String words) {
    Config config = Config.defaults();
    for (String word : words.split(" ", -1)) {
      String[] parts = word.split("=", 2);
      config = config.with(parts[0], parts[1]);
    }
    return config;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maml",
        "fomaml",
        "anil",
        "meta-sgd",
        "meta-curvature",
        "maml++",
        "reptile",
        "imaml",
        "protonet",
        "pretrain"
      })
  void everyAlgorithmTrainsOnRangesAndIsTestedOnFewerWays(String algorithm) {
    Path run =
        Runs.train(
                config("runs")
                    .with("algorithm", algorithm)
                    .with("valid-every", 0)
                    .with("test-tasks", 0))
            .dir();
    Score score =
        Experiments.evaluate(run, "last", Split.TEST, options("ways=2 test-tasks=3")).score();
    assertThat(score.loss()).isFinite();
    assertThat(score.figures()).doesNotContainKey("top3");
  }

  @Test
  void aRunOnUnevenTasksResumesToTheSameBitsAndKeepsItsRanges() throws IOException {
    Path whole = Runs.train(config("whole").with("iterations", 5)).dir();
    Config pieces = config("pieces").with("iterations", 5);
    Runs.stop(pieces, 2);
    Runs.assertSame(Runs.train(pieces).dir(), whole);
    assertThat(Config.fromRun(whole).resolved().toMap())
        .containsAllEntriesOf(Map.of("ways", "2..4", "test-shots", "1..2", "queries", 2));
    assertThatThrownBy(() -> Experiments.evaluate(whole, "last", Split.TEST, options("ways=5")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--ways is 5, but the network's head has only 4 outputs");
  }

  @Test
  void surplusOutputsAreNotTrained() {
    Config config = config("runs").with("ways", 2).with("head-ways", 4);
    double[] before = bias(Runs.train(config.with("iterations", 0)));
    double[] after = bias(Runs.train(config));
    assertThat(after).hasSize(4).endsWith(before[2], before[3]);
    assertThat(after[0]).isNotEqualTo(before[0]);
  }

  private static double[] bias(Result result) {
    return Runs.read(result.dir(), "last").weights().get("classifier.bias").toDoubles();
  }

  @Test
  void whatChangesNothingKeepsTheSignatureAndNumbersStayNumbers() {
    RunSpec same =
        RunSpec.of(
            options(
                "ways=5..5 shots=5 sampler=plain dirichlet-queries=0 within-parent=false"
                    + " head-ways=5"));
    assertThat(same.signed())
        .isEqualTo(RunSpec.of(Config.defaults()).signed())
        .containsEntry("ways", 5);
  }

  @Test
  void rangesComeFromFilesAndGrids() throws IOException {
    Path file = Files.writeString(dir.resolve("run.yaml"), "ways: 5..20\nshots: 1 .. 10\n");
    assertThat(Config.read(file).toMap()).isEqualTo(Map.of("ways", "5..20", "shots", "1..10"));
    assertThat(Grid.parse(List.of("ways=5,5..20"))).containsEntry("ways", List.of("5", "5..20"));
  }

  @Test
  void metaDatasetBringsItsWaysAndTakesThePlaceOfAPresetsShots() {
    Config asked = options("sampler=meta-dataset algorithm=protonet");
    assertThat(asked.resolved().toMap())
        .containsEntry("ways", "5..50")
        .doesNotContainKeys("shots", "queries", "train-ways", "train-queries");
    assertThat(RunSpec.of(asked).data().largest()).isEqualTo(new RunSpec.Largest(500, 500, 500, 0));
    assertThat(Config.preset("omniglot-5w1s").with(asked).resolved().toMap())
        .doesNotContainKey("shots");
  }

  @ParameterizedTest
  @CsvSource({
    "ways=20..5, a rising range such as 5..20",
    "ways=1..5, a rising range",
    "shots=1.., a rising range such as 1..10",
    "queries=1..3, must be a whole number",
    "dataset=sinusoid shots=1..3, sinusoid has no classes",
    "dataset=sinusoid within-parent=true, needs a data set with classes",
    "sampler=meta-dataset shots=1, needs --sampler plain",
    "sampler=meta-dataset dirichlet-queries=2, --sampler plain",
    "algorithm=protonet head-ways=9, an algorithm with a head"
  })
  void optionsThatCannotHoldAreRefused(String words, String message) {
    assertThatThrownBy(() -> options(words).resolved())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
