package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.tasksets.Split;

/** A score is of new classes, prepared as in training, or says that it is not. */
class UnseenClassesTest {
  @TempDir Path dir;
  private final Runs.Heard heard = new Runs.Heard();

  /** Writes four images to each class, from consecutive seeds. */
  private Path folder(String name, int firstSeed, String... classes) throws IOException {
    for (int i = 0; i < 4 * classes.length; i++) {
      Noise.write(dir.resolve(name).resolve(classes[i / 4]).resolve(i + ".png"), firstSeed + i, 1);
    }
    return dir.resolve(name);
  }

  private Config on(Path data) {
    return Noise.run(data, dir.resolve("runs"))
        .with("ways", 2)
        .with("iterations", 1)
        .with("valid-every", 0);
  }

  private Path birds() throws IOException {
    return folder("birds", 0, "train/waders/heron", "train/sea gull", "test/kite", "test/wren");
  }

  private Score test(Path run, Map<String, ?> overrides) {
    return Experiments.evaluate(run, "last", Split.TEST, Config.of(overrides), heard).score();
  }

  @Test
  void trainingWarnsOfOneIdenticalImageAndRefusesACopiedClass() throws IOException {
    Path birds = birds();
    Noise.write(birds.resolve("test/kite/8.png"), 5, 1);
    Experiments.train(on(birds), heard);
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("1 of the test images is identical", "sea gull");

    folder("birds", 0, "test/copy");
    assertThatThrownBy(() -> Runs.train(on(birds)))
        .hasMessageContainingAll("\"copy\"", "\"waders/heron\"", "--allow-trained-classes");
    assertThat(Runs.train(on(birds).with("allow-trained-classes", true)).last().test()).isPresent();
  }

  @Test
  void aRenamedCopyIsRefusedAtAnotherSizeAndThroughInit() throws IOException {
    Path run = Runs.train(on(birds())).dir();
    Path renamed = folder("renamed", 0, "test/x", "test/y");
    assertThatThrownBy(() -> test(run, Map.of("data-dir", renamed, "image-size", 20)))
        .hasMessageContainingAll("2 of the 2 test classes", "identical");

    Path later =
        Runs.train(
                on(folder("more", 100, "train/p", "train/q", "test/r", "test/s"))
                    .with("init", Runs.file(run, "last")))
            .dir();
    assertThatThrownBy(() -> test(later, Map.of("data-dir", renamed)))
        .hasMessageContaining("identical");
  }

  @Test
  void otherImagesOfATrainedClassAreRefusedUnderAnySpellingOrPath() throws IOException {
    Path run = Runs.train(on(birds())).dir();
    List<String> names = List.of("Sea_Gull", "heron", "coast/sea gull");
    for (int i = 0; i < names.size(); i++) {
      Path other = folder("other" + i, 100, "test/" + names.get(i), "test/new");
      assertThatThrownBy(() -> test(run, Map.of("data-dir", other)))
          .hasMessageContaining('"' + names.get(i) + "\", trained as");
    }
    test(run, Map.of("data-dir", folder("unsure", 100, "test/2020/heron", "test/new")));
    assertThat(heard.warnings).anyMatch(text -> text.contains("may be \"waders/heron\""));
  }

  @Test
  void aLoneTestFolderOfNewClassesIsTestedWhole() throws IOException {
    Path run = Runs.train(on(birds()).with("algorithm", "pretrain")).dir();
    Path lone = folder("lone", 100, "test/a", "test/b", "test/c");
    assertThat(test(run, Map.of("data-dir", lone, "ways", 3)).tasks()).isEqualTo(4);
  }

  @Test
  void aListOfNamesAloneOpensAndGivesWayToAFullerOne() throws IOException {
    try (OpenData data = OpenData.of(on(birds()), heard)) {
      String old =
          "[{\"dataset\":\"folder\",\"fingerprint\":\"%s\",\"classes\":[\"sea gull\",\"waders/heron\"]}]"
              .formatted(data.tasksets().fingerprint());
      TrainedClasses named = TrainedClasses.in(Map.of("trained_classes", old));
      TrainedClasses full = TrainedClasses.of(data.tasksets());
      assertThat(named.names()).containsOnly("sea gull", "waders/heron");
      assertThat(named.and(full)).isEqualTo(full).isEqualTo(TrainedClasses.in(full.toMetadata()));
    }
  }

  @Test
  void manyTasksOnFewImagesGetAWarning() throws IOException {
    Path run = Experiments.train(on(birds()), heard).dir();
    assertThat(heard.warnings).isEmpty();
    test(run, Map.of("test-tasks", 16));
    assertThat(heard.warnings).singleElement().asString().contains("Only 8 images", "35 points");
  }

  /** Writes images of one level, each with a dot of the opposite one in its own place. */
  private Path drawings(int paper, String... classes) throws IOException {
    for (int i = 0; i < 2 * classes.length; i++) {
      BufferedImage image = new BufferedImage(Noise.SIZE, Noise.SIZE, BufferedImage.TYPE_BYTE_GRAY);
      int[] levels = new int[Noise.SIZE * Noise.SIZE];
      Arrays.fill(levels, paper);
      levels[i] = 255 - paper;
      image.getRaster().setPixels(0, 0, Noise.SIZE, Noise.SIZE, levels);
      Path folder = Files.createDirectories(dir.resolve("paper" + paper).resolve(classes[i / 2]));
      ImageIO.write(image, "png", folder.resolve(i + ".png").toFile());
    }
    return dir.resolve("paper" + paper);
  }

  @Test
  void negativesOfTheTrainedImagesGetAWarningInEveryUse() throws IOException {
    Path own = drawings(0, "train/a", "train/b", "test/c", "test/d");
    Path run = Runs.train(on(own)).dir();
    Experiments.adapt(run, "last", own.resolve("test"), Config.defaults(), heard).close();
    assertThat(heard.warnings).isEmpty();

    Path negatives = drawings(255, "test/e", "test/f");
    Config there = Config.defaults().with("data-dir", negatives);
    test(run, there.toMap());
    Experiments.extract(run, "last", Split.TEST, 0, dir.resolve("features"), there, heard);
    try (Predictor predictor =
        Experiments.adapt(run, "last", negatives, Config.defaults(), heard)) {
      predictor.predict(List.of(negatives));
    }
    assertThat(heard.warnings)
        .filteredOn(text -> text.contains("trained on light on dark"))
        .hasSize(4);
  }
}
