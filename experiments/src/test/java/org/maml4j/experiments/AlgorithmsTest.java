package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;

/** What every algorithm gets from the code around it. */
class AlgorithmsTest {
  @TempDir Path dir;

  private Config config(String folder, String algorithm) {
    return Runs.glyphs(dir.resolve(folder))
        .with("algorithm", algorithm)
        .with("model", "omniglot-cnn")
        .with("ways", 3)
        .with("meta-batch-size", 3)
        .with("micro-batch", 1)
        .with("image-size", 12)
        .with("valid-tasks", 1)
        .with("test-tasks", 1)
        .with("iterations", 3);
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
  void withDropoutItRepeatsAcrossWorkersResumingAndValidationAndThenPredicts(String algorithm)
      throws IOException {
    Config whole = config("whole", algorithm).with("dropout", 0.2).with("workers", 1);
    Result result = Runs.train(whole);
    Config pieces = whole.with("runs-dir", dir.resolve("pieces")).with("workers", 2);
    Runs.stop(pieces.with("valid-every", 1), 2);
    Path resumed = Runs.train(pieces.with("valid-every", 1)).dir();

    Map<String, PlainArray> weights = Runs.read(result.dir(), "last").weights();
    assertThat(Runs.read(resumed, "last").weights()).isEqualTo(weights);
    assertThat(
            Experiments.evaluate(Runs.file(resumed, "last"), "last", Split.TEST, Config.defaults())
                .score()
                .loss())
        .isEqualTo(result.last().test().orElseThrow().loss());

    List<Path> images = support(2);
    // These weights are barely trained, so they need many steps to fit their own support set.
    Config steps =
        Config.of(algorithm.equals("protonet") ? Map.of() : Map.of("adaptation-steps", 40));
    try (Predictor predictor =
        Experiments.adapt(resumed, "last", dir.resolve("support"), steps, new Runs.Heard())) {
      List<Prediction> all = predictor.predict(images);
      assertThat(all).extracting(Prediction::label).containsExactly("0", "1");
      assertThat(predictor.predict(images.subList(1, 2))).containsExactly(all.get(1));
    }
  }

  @Test
  void dropoutChangesTrainingButNotTesting() {
    Config plain = config("runs", "maml").with("inner-loop", "autograd");
    Config dropping = plain.with("dropout", 0.2);

    assertThat(loss(dropping.with("iterations", 0))).isEqualTo(loss(plain.with("iterations", 0)));
    assertThat(loss(dropping)).isNotEqualTo(loss(plain));
  }

  private static double loss(Config config) {
    return Runs.train(config).last().test().orElseThrow().loss();
  }

  private List<Path> support(int classes) throws IOException {
    Random random = new Random(0);
    Path[] files = new Path[classes];
    for (int label = 0; label < classes; label++) {
      BufferedImage image = new BufferedImage(28, 28, BufferedImage.TYPE_INT_RGB);
      image.setRGB(0, 0, 28, 28, random.ints(28 * 28).toArray(), 0, 28);
      files[label] = Files.createDirectories(dir.resolve("support/" + label)).resolve("a.png");
      ImageIO.write(image, "png", files[label].toFile());
    }
    return List.of(files);
  }

  @Test
  void pretrainDoesNotDependOnTheMicroBatch() {
    Config config = config("one", "pretrain").with("precision", "fp64").with("optimizer", "sgd");
    Map<String, PlainArray> one = Runs.read(Runs.train(config).dir(), "last").weights();
    Config other = config.with("runs-dir", dir.resolve("three")).with("micro-batch", 3);

    assertThat(one.get("training/classifier.bias").shape().size()).isEqualTo(1100);
    Runs.read(Runs.train(other).dir(), "last")
        .weights()
        .forEach(
            (name, value) ->
                assertThat(value.toDoubles())
                    .containsExactly(one.get(name).toDoubles(), within(1e-12)));
  }

  @Test
  void aClassifierOfOtherTrainingClassesStartsAnewAndTheBodyIsKept() {
    Path first = Runs.train(config("runs", "cosface").with("symmetries", 4)).dir();
    Runs.Heard heard = new Runs.Heard();
    Config next = config("runs", "cosface").with("init", first).with("iterations", 0);
    Map<String, PlainArray> weights =
        Runs.read(Experiments.train(next, heard).dir(), "last").weights();

    assertThat(heard.warnings).anyMatch(warning -> warning.contains("other classes"));
    assertThat(weights.remove("training/classifier.weight").shape().head()).isEqualTo(1100);
    assertThat(Runs.read(first, "last").weights()).containsAllEntriesOf(weights);
  }

  @Test
  void aBodyAloneServesAnyNumberOfWays() throws IOException {
    Path run = Runs.train(config("runs", "protonet").with("train-ways", 7)).dir();
    Config wider = Config.defaults().with("ways", 8);
    List<Path> images = support(5);

    assertThat(Experiments.evaluate(run, "last", Split.TEST, wider).score().figures().get("top5"))
        .isPositive();
    Config seen = Config.defaults().with("allow-trained-classes", true);
    assertThat(Experiments.evaluate(run, "last", Split.TRAIN, seen).score().figures())
        .containsKey("accuracy")
        .doesNotContainKey("top5");
    try (Predictor predictor = Experiments.adapt(run, dir.resolve("support"))) {
      assertThat(predictor.predict(images))
          .extracting(Prediction::label)
          .containsExactly("0", "1", "2", "3", "4");
    }
  }

  @Test
  void mamlPlusPlusIsTestedWithMoreStepsThanItHasRatesFor() {
    Path run = Runs.train(config("runs", "maml++").with("adaptation-steps", 2)).dir();
    Config more = Config.defaults().with("adaptation-steps", 4).with("norm", "running");

    assertThat(Experiments.evaluate(run, "last", Split.TEST, more).byStep()).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"meta-sgd", "protonet"})
  void anExportStartsTheSameAlgorithmWithAllItsState(String algorithm) {
    Config config = config("runs", algorithm).with("schedule", "constant");
    Path run = Runs.train(config).dir();
    Path export = dir.resolve("export.safetensors");
    Experiments.export(run, "last", export);
    Path started = Runs.train(config.with("init", export).with("iterations", 0)).dir();

    assertThat(Runs.read(started, "last").weights()).isEqualTo(Runs.read(run, "last").weights());
  }

  @Test
  void oneAlgorithmsWeightsStartAnother() {
    Path run = Runs.train(config("runs", "meta-sgd")).dir();
    Runs.Heard heard = new Runs.Heard();
    Config next =
        config("runs", "maml++").with("init", Runs.file(run, "last")).with("iterations", 0);
    Path started = Experiments.train(next, heard).dir();

    assertThat(heard.warnings).anyMatch(text -> text.contains("other classes, such as rate/"));
    Map<String, PlainArray> trained = Runs.read(run, "last").weights();
    assertThat(Runs.read(started, "last").weights())
        .containsEntry("classifier.weight", trained.get("classifier.weight"))
        .containsEntry("step-2/base.0.normalize.weight", trained.get("base.0.normalize.weight"));
  }

  @Test
  void anilGivesTheSameOnEitherLoop() {
    Config config = config("fused", "anil").with("precision", "fp64").with("optimizer", "sgd");
    Result fused = Runs.train(config.with("inner-loop", "fused"));
    Result plain = Runs.train(config.with("inner-loop", "autograd").with("runs-dir", dir));

    assertThat(plain.last().test().orElseThrow().loss())
        .isCloseTo(fused.last().test().orElseThrow().loss(), within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({
    "maml, train-ways, 20, it needs --algorithm proto-maml",
    "protonet, fast-lr, 0.1, trains with inner steps",
    "protonet, train-ways, 2000, Lower --train-ways",
    "meta-sgd, inner-loop, fused, does more than take MAML",
    "meta-sgd, test-fast-lr, 0.1, not learned",
    "anil, no-adapt, classifier.*, no parameter of a head adapts",
    "reptile, adaptation-steps, 0, learns nothing without inner steps",
    "reptile, no-adapt, *.normalize.*, would freeze the rest",
    "reptiles, seed, 1, come from a --plugin"
  })
  void whatCannotWorkIsRefused(String algorithm, String option, String value, String cause) {
    assertThatThrownBy(() -> Runs.train(config("runs", algorithm).with(option, value)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
