package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.models.Models;

class PredictorTest {
  private static final int PLANE = Noise.SIZE * Noise.SIZE;
  private static final List<String> NAMES = List.of("grey heron", "gulls/common", "tern");
  private static final long[] LABELS = {0, 0, 0, 1, 2, 2};
  private static final int QUERY = 99;

  @TempDir static Path shared;
  private static Path checkpoint;

  @TempDir Path dir;
  private final Runs.Heard heard = new Runs.Heard();

  /** Leaves a checkpoint whose run and data are gone. */
  @BeforeAll
  static void train() throws IOException {
    Path classes = Noise.classes(shared.resolve("classes"), 1000);
    Config config =
        Noise.run(classes, shared.resolve("runs"))
            .with("augment", "flip")
            .with("pixel-mean", "0.2,0.4,0.6")
            .with("pixel-std", 0.25)
            .with("test-adaptation-steps", 3)
            .with("test-fast-lr", 0.2);
    checkpoint = Files.move(Runs.file(Runs.train(config).dir(), "last"), shared.resolve("alone"));
    Files.move(classes, shared.resolve("moved"));
  }

  private Path support(int channels) throws IOException {
    for (int i = 0; i < LABELS.length; i++) {
      Noise.write(
          dir.resolve("support/" + NAMES.get((int) LABELS[i]) + "/" + i + ".png"), i, channels);
    }
    return dir.resolve("support");
  }

  private List<Prediction> predict(Path run, Config overrides, Path... images) {
    try (Predictor predictor =
        Experiments.adapt(run, "last", dir.resolve("support"), overrides, heard)) {
      assertThat(predictor.labels()).isEqualTo(NAMES);
      return predictor.predict(List.of(images));
    }
  }

  /** Compares with a network that never had the fourth output, on pixels that no decoder made. */
  private static void assertAsAThreeWayNetwork(
      Prediction actual, Path file, int steps, double rate, IntFunction<double[]> pixels) {
    Map<String, PlainArray> weights = new HashMap<>(Checkpoint.read(file).weights());
    for (String name : List.of("classifier.weight", "classifier.bias")) {
      PlainArray whole = Objects.requireNonNull(weights.get(name));
      Shape cut = new Shape(3).addAll(whole.shape().slice(1));
      weights.put(
          name, PlainArray.of(Arrays.copyOf(whole.toFloats(), (int) cut.size()), cut.getShape()));
    }
    int channels = pixels.apply(QUERY).length / PLANE;
    double[] all =
        IntStream.range(0, LABELS.length)
            .mapToObj(pixels)
            .flatMapToDouble(Arrays::stream)
            .toArray();
    PlainArray support = PlainArray.of(all, LABELS.length, channels, Noise.SIZE, Noise.SIZE);
    PlainArray query = PlainArray.of(pixels.apply(QUERY), 1, channels, Noise.SIZE, Noise.SIZE);
    try (Maml maml = Maml.of(Models.cnn4(support.shape().slice(1), 3, 4), rate)) {
      maml.load(weights);
      try (Learner learner = maml.cloneForTesting()) {
        for (int step = 0; step < steps; step++) {
          learner.adapt(
              Losses.crossEntropy(learner.forward(support), PlainArray.of(LABELS, LABELS.length)));
        }
        double[] shares = PlainArray.of(learner.forward(query, support).softmax(1)).toDoubles();
        assertThat(actual.probability())
            .isCloseTo(Arrays.stream(shares).max().orElseThrow(), within(1e-5))
            .isCloseTo(shares[NAMES.indexOf(actual.label())], within(1e-5));
      }
    }
  }

  @Test
  void adaptsAndNormalisesAsTheRunTests() throws IOException {
    support(3);
    Path query = Noise.write(dir.resolve("query.png"), QUERY, 3);
    IntFunction<double[]> pixels =
        seed -> {
          int[] levels = Noise.levels(seed, 3);
          double[] means = {0.2, 0.4, 0.6};
          return IntStream.range(0, levels.length)
              .mapToDouble(i -> (levels[i] / 255.0 - means[i / PLANE]) / 0.25)
              .toArray();
        };
    assertAsAThreeWayNetwork(
        predict(checkpoint, Config.defaults(), query).get(0), checkpoint, 3, 0.2, pixels);
    Config other = Config.of(Map.of("adaptation-steps", 1, "fast-lr", 0.7));
    assertAsAThreeWayNetwork(predict(checkpoint, other, query).get(0), checkpoint, 1, 0.7, pixels);
    assertThat(heard.warnings).isEmpty();
  }

  @Test
  void runOnDrawingsInvertsInk() throws IOException {
    Path run = Runs.train(Runs.glyphs(dir.resolve("runs")).with("image-size", Noise.SIZE)).dir();
    support(1);
    Path query = Noise.write(dir.resolve("query.png"), QUERY, 1);
    assertAsAThreeWayNetwork(
        predict(run, Config.defaults(), query).get(0),
        Runs.file(run, "last"),
        1,
        0.1,
        seed -> Arrays.stream(Noise.levels(seed, 1)).mapToDouble(v -> 1 - v / 255.0).toArray());
  }

  @Test
  void answerIsTheSameAloneAsAmongOthersAndAmongJunk() throws IOException {
    Path support = support(3);
    List<Path> images = new ArrayList<>();
    for (int i = 10; i < 50; i++) {
      images.add(Noise.write(dir.resolve("new/" + i + ".PNG"), i, 3));
    }
    Prediction alone = predict(checkpoint, Config.defaults(), images.get(35)).get(0);
    for (String junk :
        List.of(
            ".DS_Store",
            "._4.png",
            "Thumbs.db",
            "__MACOSX/a.png",
            "@eaDir/a.png",
            "$RECYCLE.BIN/a.png",
            "lost+found/a.png")) {
      for (Path folder : List.of(support, support.resolve("tern"), dir.resolve("new"))) {
        Files.createDirectories(folder.resolve(junk).getParent());
        Files.writeString(folder.resolve(junk), "junk");
      }
    }
    Files.writeString(support.resolve("tern/notes.txt"), "seen at dusk");
    List<Prediction> all = predict(checkpoint, Config.defaults(), dir.resolve("new"));
    assertThat(all).map(Prediction::image).isEqualTo(images);
    assertThat(all.get(35)).isEqualTo(alone);
    assertThat(all.get(34).probability()).isNotEqualTo(alone.probability());
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("notes.txt")
        .doesNotContain("more");
  }

  @Test
  void everyUnreadableImageIsListed() throws IOException {
    support(3);
    Path[] images = new Path[40];
    Arrays.fill(images, Noise.write(dir.resolve("good.png"), 1, 3));
    images[0] = Files.writeString(dir.resolve("text.jpg"), "not an image");
    images[39] = dir.resolve("absent.png");
    assertThatThrownBy(() -> predict(checkpoint, Config.defaults(), images))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("text.jpg", "absent.png");
  }

  private static void assertRefused(Path run, Path support, String cause) {
    assertThatThrownBy(() -> Experiments.adapt(run, support))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void unfitSupportFolderOrRunIsRefusedWithItsCause() throws IOException {
    Path support = support(3);
    assertRefused(checkpoint, dir.resolve("absent"), "not a folder");
    assertRefused(checkpoint, support.resolve("tern"), "no class");
    assertRefused(checkpoint, support.resolve("gulls"), "only one class");
    assertRefused(checkpoint, shared.resolve("moved"), "30 classes, but the run has only 4 ways");
    assertRefused(
        Runs.train(Runs.waves(dir.resolve("runs")).with("iterations", 0)).dir(),
        support,
        "no images");
    Path empty = Files.createDirectory(support.resolve("auk"));
    assertRefused(checkpoint, support, empty + " holds no");
  }

  @Test
  void unfitOverridesAreRefused() throws IOException {
    Path images = support(3);
    assertThatThrownBy(
            () -> predict(checkpoint, Config.defaults().with("norm", "transductive"), images))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--norm");
    assertThatThrownBy(() -> predict(checkpoint, Config.defaults().with("fast-lr", 1e30), images))
        .isInstanceOf(DivergedException.class)
        .hasMessageContaining("--fast-lr");
  }
}
