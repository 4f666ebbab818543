package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.formats.internal.arrays.NumpyFiles.npy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Runs.Heard;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.uses.Probes;
import org.maml4j.formats.internal.arrays.NumpyFiles;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;

class TransferTest {
  private static final int EXAMPLES = 21;
  private static final int WIDTH = 3;
  private static final int CLASSES = 7;
  private static final double[] X = new Random(1).doubles(EXAMPLES * WIDTH, -1, 1).toArray();

  @TempDir Path dir;

  private Path features() throws IOException {
    byte[] x = npy("<f8", false, "(21, 3)", X);
    double[] labels = IntStream.range(0, EXAMPLES).mapToDouble(i -> i % CLASSES).toArray();
    byte[] y = npy("<i8", false, "(21,)", labels);
    Path file = dir.resolve("data.npz");
    NumpyFiles.npz(file, Map.of("train_x", x, "train_y", y, "test_x", x, "test_y", y));
    return file;
  }

  private Config in(String runs) {
    return Config.defaults().with("runs-dir", dir.resolve(runs)).with("micro-batch", 4);
  }

  /** Each class's weights, then its bias. */
  private static double[][] classifier(Map<String, PlainArray> state) {
    double[] weight = state.get("classifier.weight").toDoubles();
    double[] bias = state.get("classifier.bias").toDoubles();
    double[][] rows = new double[CLASSES][WIDTH + 1];
    for (int c = 0; c < CLASSES; c++) {
      System.arraycopy(weight, c * WIDTH, rows[c], 0, WIDTH);
      rows[c][WIDTH] = bias[c];
    }
    return rows;
  }

  private static double input(int example, int feature) {
    return feature == WIDTH ? 1 : X[example * WIDTH + feature];
  }

  private static double[] softmax(double[][] w, int i) {
    double[] scores =
        Arrays.stream(w)
            .mapToDouble(
                row -> IntStream.rangeClosed(0, WIDTH).mapToDouble(f -> row[f] * input(i, f)).sum())
            .map(Math::exp)
            .toArray();
    double total = Arrays.stream(scores).sum();
    return Arrays.stream(scores).map(score -> score / total).toArray();
  }

  private static double top(int k, double[][] w) {
    long right =
        IntStream.range(0, EXAMPLES)
            .filter(
                i ->
                    Arrays.stream(softmax(w, i)).filter(p -> p > softmax(w, i)[i % CLASSES]).count()
                        < k)
            .count();
    return (double) right / EXAMPLES;
  }

  @Test
  void aProbeFollowsTheRecipeOnPaper() throws IOException {
    Config options = in("runs").with("precision", "fp64");
    Path start =
        Experiments.train(
                Probes.config(features(), 5, options)
                    .with("schedule-horizon", 5)
                    .with("iterations", 0))
            .dir();
    double[][] w = classifier(Runs.read(start, "last").weights());
    assertThat(Arrays.stream(w).flatMapToDouble(Arrays::stream).map(Math::abs).max().orElseThrow())
        .isBetween(0.01, 0.04);
    double[][] velocity = new double[CLASSES][WIDTH + 1];
    for (int step = 0; step < 5; step++) {
      double[][] p =
          IntStream.range(0, EXAMPLES).mapToObj(i -> softmax(w, i)).toArray(double[][]::new);
      for (int c = 0; c < CLASSES; c++) {
        for (int f = 0; f <= WIDTH; f++) {
          double gradient = 1e-6 * w[c][f];
          for (int i = 0; i < EXAMPLES; i++) {
            gradient += (p[i][c] - (i % CLASSES == c ? 1 : 0)) * input(i, f) / EXAMPLES;
          }
          velocity[c][f] = 0.9 * velocity[c][f] + gradient;
          w[c][f] -= 0.3 * (1 + Math.cos(Math.PI * step / 5)) / 2 * velocity[c][f];
        }
      }
    }

    Result result = Experiments.probe(features(), 5, options, new Heard());
    double[][] trained = classifier(Runs.read(result.dir(), "last").weights());
    for (int c = 0; c < CLASSES; c++) {
      assertThat(trained[c]).containsExactly(w[c], within(1e-13));
    }
    Score test = result.last().test().orElseThrow();
    assertThat(test.tasks()).isEqualTo(EXAMPLES);
    assertThat(test.accuracy()).isCloseTo(top(1, w), within(1e-12));
    assertThat(test.figures().get("top5")).isCloseTo(top(5, w), within(1e-12));
  }

  @Test
  void everyEpochIsANewShuffleOfAllExamples() throws IOException {
    Config config = Probes.config(features(), 2, in("runs").with("meta-batch-size", 8));
    assertThat(config.toMap()).containsEntry("iterations", 6).containsEntry("valid-every", 3);
    try (OpenData data = OpenData.of(config, new Heard())) {
      Taskset train = data.tasksets().train();
      List<Double> seen =
          LongStream.range(0, 48).mapToObj(n -> train.task(n).queryX().toDoubles()[0]).toList();
      List<Double> all = IntStream.range(0, EXAMPLES).mapToObj(i -> input(i, 0)).toList();
      assertThat(seen.subList(0, 21)).containsExactlyInAnyOrderElementsOf(all);
      assertThat(seen.subList(24, 45))
          .containsExactlyInAnyOrderElementsOf(all)
          .isNotEqualTo(seen.subList(0, 21));
    }
  }

  @Test
  void aProbeResumesExactlyWithOtherWorkers() throws IOException {
    Path features = features();
    Config whole = in("whole").with("meta-batch-size", 8).with("workers", 1);
    Config parts = in("parts").with("meta-batch-size", 8).with("workers", 3);
    Result expected = Experiments.probe(features, 4, whole, new Heard());
    assertThatThrownBy(() -> Experiments.probe(features, 4, parts, new Heard(5)))
        .isInstanceOf(StoppedException.class);
    Result resumed = Experiments.probe(features, 4, parts, new Heard());
    assertThat(resumed.stepsTrained()).isEqualTo(7);
    Runs.assertSame(resumed.dir(), expected.dir());
  }

  @Test
  void aProbesPartsWorkOnlyTogether() {
    assertThatThrownBy(() -> Runs.train(Runs.glyphs(dir).with("algorithm", "probe")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("serves only a linear probe");
  }

  /** Image i of every class but the training ones is the same picture. */
  private Path pictures() throws IOException {
    for (String name : List.of("train/a", "train/b", "val/c", "val/d", "test/e", "test/f")) {
      Path folder = Files.createDirectories(dir.resolve("pictures").resolve(name));
      Random random = new Random(name.startsWith("train") ? name.hashCode() : 0);
      for (int i = 0; i < (name.equals("test/f") ? 5 : 8); i++) {
        BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, 16, 16, random.ints(256).toArray(), 0, 16);
        ImageIO.write(image, "png", folder.resolve(i + ".png").toFile());
      }
    }
    return dir.resolve("pictures");
  }

  @ParameterizedTest
  @ValueSource(strings = {"maml", "maml++", "pretrain"})
  void anImageHasTheSameFeaturesInAnyCompany(String algorithm) throws IOException {
    Config config =
        Runs.glyphs(dir.resolve("runs"))
            .with("algorithm", algorithm)
            .with("dataset", "folder")
            .with("data-dir", pictures())
            .with("image-size", 16)
            .with("ways", 2)
            .with("augment", "flip,crop")
            .with("dropout", 0.1)
            .with("valid-every", 0)
            .with("test-tasks", 0);
    Path run = Runs.train(config).dir();
    Heard heard = new Heard();
    Safetensors whole =
        Safetensors.read(
            Experiments.extract(
                run, "last", Split.VALIDATION, 0, dir.resolve("whole"), Config.defaults(), heard));
    Safetensors dealt =
        Safetensors.read(Experiments.extract(run, Split.TEST, dir.resolve("dealt")));

    assertThat(heard.warnings).isEmpty();
    assertThat(whole.tensors()).containsOnlyKeys("train_x", "train_y", "train_image");
    assertThat(dealt.metadata()).containsEntry("classes", "[\"e\",\"f\"]");
    assertThat(dealt.tensors().get("test_y").toLongs()).containsExactly(0, 0, 1);
    Map<List<Long>, double[]> expected = rows(whole, "train");
    Map<List<Long>, double[]> found = rows(dealt, "train");
    found.putAll(rows(dealt, "test"));
    assertThat(found).hasSize(13);
    found.forEach(
        (image, row) -> assertThat(row).containsExactly(expected.get(image), within(1e-5)));
    assertThat(found.get(List.of(0L, 0L))).isNotEqualTo(found.get(List.of(0L, 1L)));
    assertThat(
            Experiments.probe(dir.resolve("dealt"), 1, in("runs"), heard)
                .last()
                .test()
                .orElseThrow()
                .tasks())
        .isEqualTo(3);
  }

  /** Features by label and place in the class. */
  private static Map<List<Long>, double[]> rows(Safetensors file, String part) {
    double[] x = file.tensors().get(part + "_x").toDoubles();
    long[] labels = file.tensors().get(part + "_y").toLongs();
    long[] images = file.tensors().get(part + "_image").toLongs();
    int width = x.length / labels.length;
    Map<List<Long>, double[]> rows = new HashMap<>();
    for (int i = 0; i < labels.length; i++) {
      rows.put(List.of(labels[i], images[i]), Arrays.copyOfRange(x, i * width, (i + 1) * width));
    }
    return rows;
  }
}
