package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class ImageCommandsTest {
  private static final String FOLDER = " --dataset folder --data-dir DIR/birds --image-size 16";

  @TempDir Path dir;
  private String log = "";

  /** Returns the output of a command that succeeds. {@code DIR} is the temporary folder. */
  private String text(String line) {
    StringWriter results = new StringWriter();
    StringWriter notes = new StringWriter();
    Main main = new Main(new PrintWriter(results), new PlainDisplay(new PrintWriter(notes)));
    Stream<String> words = Stream.of(line.split(" ")).map(w -> w.replace("DIR", dir.toString()));
    int status = main.run(words.toArray(String[]::new));
    log = notes.toString();
    assertThat(status).as(log).isZero();
    return results.toString();
  }

  private JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(text(line + " --json"));
  }

  /** Writes images of one colour each: those of a class differ only a little. */
  private void birds(String folder, int colour, int count) throws IOException {
    Path parent = Files.createDirectories(dir.resolve("birds/" + folder));
    for (int i = 0; i < count; i++) {
      BufferedImage image = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
      image.setRGB(0, 0, colour + i);
      ImageIO.write(image, "png", parent.resolve(i + ".png").toFile());
    }
  }

  @Test
  void aProbeTellsColoursApartByARunsFeatures() throws IOException {
    birds("train/heron", 0xff0000, 4);
    birds("train/tern", 0x00ff00, 4);
    String runs = " --runs-dir DIR/runs";
    String untrained = " --ways 2 --shots 1 --iterations 0 --valid-every 0 --test-tasks 0";
    String run = json("train" + FOLDER + untrained + runs).get("dir").asText();
    text("extract " + run + " --split train --held-out 0.5 --out DIR/features");
    JsonNode probe = json("probe DIR/features --epochs 5 --batch-size 2 --lr 0.5" + runs);
    assertThat(log).contains("rate 0.5", "Epoch 5/5  top-1 100.00 %, top-5 100.00 %, best so far");
    assertThat(probe.get("iterations").asInt()).isEqualTo(10);
    assertThat(probe.at("/test/tasks").asInt()).isEqualTo(4);
    assertThat(probe.get("top1").asDouble()).isEqualTo(1);
    assertThat(text("runs" + runs)).containsPattern(probe.get("run").asText() + ".* 100.00");
  }

  @Test
  void dataCountsClassesOfAnySizeAndWarnsOfImagesInTwoSplits() throws IOException {
    birds("train/heron", 0xff0000, 3);
    birds("train/tern", 0x00ff00, 1);
    birds("val/gull", 0x0000f0, 2);
    birds("test/auk", 0x808080, 4);
    assertThat(text("data" + FOLDER))
        .contains("folder: 4 classes, 10 images of 16 x 16, colour")
        .containsPattern("train +2 +4 +1 to 3")
        .containsPattern("test +4 +auk");
    assertThat(log).doesNotContain("Warning");
    Files.copy(dir.resolve("birds/train/heron/1.png"), dir.resolve("birds/test/auk/copy.png"));
    JsonNode json = json("data" + FOLDER);
    assertThat(log).contains("Identical images", "copy.png (test)", "1.png (train)");
    assertThat(json.at("/splits/test")).hasToString("{\"classes\":1,\"images\":5}");
    assertThat(json.get("classes").findValuesAsText("name"))
        .containsExactlyInAnyOrder("auk", "gull", "heron", "tern");
    assertThat(json.get("duplicates").findValuesAsText("class"))
        .containsExactlyInAnyOrder("auk", "heron");
    assertThat(text("data --dataset sinusoid")).contains("regression");
  }

  @Test
  void predictPrintsEachImageWithItsLabelAndProbability() throws IOException {
    birds("train/heron", 0xff0000, 3);
    birds("train/tern", 0x00ff00, 2);
    birds("val/gull", 0x0000f0, 2);
    birds("test/auk", 0x808080, 2);
    String tiny = " --ways 2 --shots 1 --iterations 0 --valid-every 0 --test-tasks 0";
    String run = json("train --runs-dir DIR/runs" + FOLDER + tiny).get("run").asText();
    String predict =
        "predict " + run + " --runs-dir DIR/runs --support DIR/birds/train --adaptation-steps 5";
    String images = " DIR/birds/train/tern/1.png DIR/birds/train/heron";
    JsonNode json = json(predict + images);
    assertThat(json.findValuesAsText("label")).containsExactly("tern", "heron", "heron", "heron");
    assertThat(json.get(0).fieldNames())
        .toIterable()
        .containsExactly("image", "label", "probability");
    assertThat(json.at("/0/probability").asDouble()).isBetween(0.5, 1.0);
    assertThat(text(predict + images).lines())
        .hasSize(4)
        .first()
        .asString()
        .matches(".*1\\.png\ttern\t[01]\\.\\d{4}");
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = "MAML_DATA_DIR",
      matches = ".+",
      disabledReason = "It needs Omniglot.")
  @EnabledIfSystemProperty(
      named = "slow",
      matches = "true",
      disabledReason = "It trains for half a minute; -Dslow runs it.")
  void runOnOmniglotNamesDrawingsOfUnseenCharacters() throws IOException {
    Path zips = Path.of(System.getenv("MAML_DATA_DIR"), "omniglot");
    assumeTrue(Files.exists(zips.resolve("images_background.zip")), "It needs Omniglot's zips.");
    String run =
        json("train --dataset omniglot --iterations 1000 --valid-every 0 --test-tasks 0 --runs-dir"
                + " DIR/runs")
            .get("dir")
            .asText();
    List<String> unseen = new ArrayList<>();
    for (JsonNode each : json("data --dataset omniglot").get("classes")) {
      if (each.get("split").asText().equals("test")) {
        unseen.add(each.get("name").asText());
      }
    }
    Random random = new Random(0);
    int right = 0;
    for (int trial = 0; trial < 20; trial++) {
      Collections.shuffle(unseen, random);
      for (int way = 0; way < 5; way++) {
        unpack(zips, unseen.get(way), dir.resolve("trial" + trial), "class" + way, random);
      }
      String predict = "predict %s --support DIR/trial%s/support ".formatted(run, trial);
      JsonNode all = json(predict + "DIR/trial" + trial + "/new");
      assertThat(all).hasSize(75);
      for (JsonNode each : all) {
        Path folder = Objects.requireNonNull(Path.of(each.get("image").asText()).getParent());
        right += folder.endsWith(each.get("label").asText()) ? 1 : 0;
      }
      JsonNode one = all.get(random.nextInt(75));
      assertThat(json(predict + one.get("image").asText())).containsExactly(one);
    }
    System.out.println("Named " + right + " of 1500 drawings.");
    assertThat(right / 1500.0).isGreaterThanOrEqualTo(0.88);
  }

  /** Copies five of a character's PNGs to {@code support/}, and the others to {@code new/}. */
  private static void unpack(Path zips, String character, Path trial, String label, Random random)
      throws IOException {
    for (String part : List.of("images_background", "images_evaluation")) {
      try (FileSystem zip = FileSystems.newFileSystem(zips.resolve(part + ".zip"))) {
        if (!Files.exists(zip.getPath(part, character))) {
          continue;
        }
        List<Path> drawings = new ArrayList<>();
        try (Stream<Path> files = Files.list(zip.getPath(part, character))) {
          files.sorted().forEach(drawings::add);
        }
        Collections.shuffle(drawings, random);
        for (int i = 0; i < drawings.size(); i++) {
          Path folder = trial.resolve(i < 5 ? "support" : "new").resolve(label);
          Files.copy(drawings.get(i), Files.createDirectories(folder).resolve(i + ".png"));
        }
      }
    }
  }
}
