package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.run.Trainer;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

class ExperimentsTest {
  private static final Listener SILENT = new Listener() {};
  private static Map<String, PlainArray> weightsWithoutTheOption;

  @TempDir Path dir;

  @BeforeAll
  static void trainWithoutTheOption(@TempDir Path dir) {
    weightsWithoutTheOption = weightsAfterTwoSteps(small("glyphs", dir));
  }

  private Config small(String dataset) {
    return small(dataset, dir);
  }

  private static Config small(String dataset, Path dir) {
    return Config.of(
        Map.of(
            "dataset", dataset,
            "width", 8,
            "shots", 2,
            "meta-batch-size", 5,
            "micro-batch", 2,
            "intra-op-threads", 1,
            "iterations", 4,
            "valid-tasks", 4,
            "test-tasks", 37,
            "runs-dir", dir.resolve("runs")));
  }

  private static Path last(Result result) {
    return result.dir().resolve("checkpoints/last.safetensors");
  }

  private static Map<String, PlainArray> tensors(Path file) {
    return Safetensors.read(file).tensors();
  }

  private static double testLoss(Snapshot weights) {
    return weights.test().orElseThrow().loss();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fused", "autograd"})
  void workersChangeNoBit(String loop) {
    Config config = small("glyphs").with("inner-loop", loop);
    Result one = Experiments.train(config.with("workers", 1));
    Result two = Experiments.train(config.with("workers", 2).with("runs-dir", dir.resolve("two")));
    assertThat(two.stepsTrained()).isEqualTo(4);
    assertThat(tensors(last(two))).isNotEmpty().isEqualTo(tensors(last(one)));
    assertThat(testLoss(two.last())).isEqualTo(testLoss(one.last()));
    assertThat(two.last().test().orElseThrow().tasks()).isEqualTo(37);
  }

  @ParameterizedTest
  @CsvSource({
    "algorithm,fomaml",
    "optimizer,sgd",
    "optimizer,adamw",
    "betas,'0.5,0.9'",
    "epsilon,0.1",
    "weight-decay,0.5",
    "meta-lr,0.01",
    "fast-lr,0.1",
    "adaptation-steps,2",
    "adapt,classifier.*",
    "no-adapt,*.normalize.*",
    "norm,inductive",
    "num-tasks,3",
    "seed,1",
    "split-seed,1",
    "queries,1"
  })
  void eachTrainingOptionReachesTheWeights(String name, String value) {
    assertThat(weightsAfterTwoSteps(small("glyphs").with(name, value)))
        .isNotEqualTo(weightsWithoutTheOption);
  }

  private static Map<String, PlainArray> weightsAfterTwoSteps(Config config) {
    try (Trainer trainer = Trainer.open(config)) {
      trainer.step(0);
      trainer.step(1);
      return trainer.loop().weights();
    }
  }

  @Test
  void trainerTakesTheCallersTasks() {
    Config config = Config.of(Map.of("width", 2, "meta-batch-size", 3, "ways", 2));
    try (Tasksets own = Tasksets.glyphs().ways(2).shots(1).channels(3).imageSize(16).open();
        Trainer trainer = Trainer.open(config, own.train()::task, own.inputShape())) {
      assertThat(trainer.config().toMap()).containsEntry("model", "cnn4");
      assertThat(trainer.step(0).outcomes()).hasSize(3);
    }
  }

  @Test
  void bestWeightsAreThoseOfTheLowestValidationLoss() {
    Map<Long, Double> losses = new TreeMap<>();
    Listener listener =
        new Listener() {
          @Override
          public void validated(long iteration, Score score, boolean best) {
            losses.put(iteration, score.loss());
          }
        };
    // The rate is so high that the loss goes up and down.
    Config config = small("sinusoid").with("meta-lr", 0.3).with("valid-every", 2);
    Result result = Experiments.train(config.with("iterations", 11), listener);
    assertThat(losses).containsOnlyKeys(2L, 4L, 6L, 8L, 10L, 11L);
    long lowest = Collections.min(losses.entrySet(), Map.Entry.comparingByValue()).getKey();
    Snapshot best = result.best().orElseThrow();
    assertThat(best.iteration()).isEqualTo(lowest).isLessThan(11);
    assertThat(Experiments.export(result.dir(), "best", dir.resolve("best"))).isEqualTo(lowest);
    Result stopped =
        Experiments.train(config.with("iterations", lowest).with("tag", "short"), SILENT);
    assertThat(testLoss(best)).isEqualTo(testLoss(stopped.last()));
  }

  @Test
  void stoppedFreshRunSaysToLeaveOutFresh() {
    Config fresh = small("sinusoid").with("fresh", true);
    assertThatThrownBy(() -> Experiments.train(fresh, new Runs.Heard(1)))
        .hasMessageContaining("without --fresh resumes");
  }

  @Test
  void startingAfreshKeepsTheEarlierCheckpoints() {
    Result first = Experiments.train(small("sinusoid"));
    Map<String, PlainArray> trained = tensors(last(first));
    Experiments.train(small("sinusoid").with("iterations", 0).with("fresh", true), SILENT);
    Path aside = Path.of(first.dir() + ".old-1", "checkpoints", "last.safetensors");
    assertThat(tensors(aside)).isEqualTo(trained);
    assertThat(Experiments.findRun(dir.resolve("runs"), first.signature().substring(0, 3)))
        .isEqualTo(first.dir());
    assertThatThrownBy(() -> Experiments.export(first.dir(), "last", aside))
        .hasMessageContaining("would replace it");
  }

  /** Each block has four parameters and the head two; a convolutional block adds three buffers. */
  @ParameterizedTest
  @CsvSource({
    "omniglot-fc,fp32,18,features.1.3.normalize.bias,FLOAT32",
    "cnn4,fp64,30,features.0.normalize.running_var,FLOAT64",
    "omniglot-cnn,fp32,58,features.1.3.normalize.num_batches_tracked,INT64"
  })
  void exportHasEveryKeyAndInitReadsItBack(
      String model, String precision, int keys, String key, DataType type) {
    Config config =
        small("glyphs").with("model", model).with("precision", precision).with("test-tasks", 2);
    Result trained = Experiments.train(config.with("iterations", 1));
    Path exported = dir.resolve("weights.safetensors");
    Experiments.export(trained.dir(), "last", exported);
    assertThat(tensors(exported)).hasSize(keys);
    assertThat(tensors(exported).get(key).type()).isEqualTo(type);

    Config untrained = config.with("iterations", 0);
    Result fromExport = Experiments.train(untrained.with("init", exported));
    assertThat(Checkpoint.read(last(fromExport)).weights())
        .isEqualTo(Checkpoint.read(last(trained)).weights());
    assertThat(Experiments.train(untrained.with("init", last(trained)), SILENT).signature())
        .isEqualTo(fromExport.signature())
        .isNotEqualTo(trained.signature());
    assertThatThrownBy(() -> Experiments.train(untrained.with("init", exported).with("ways", 3)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("classifier.weight has the shape");
  }

  @Test
  void episodesAreTheTasksOfTheSplit() throws IOException {
    Path out = dir.resolve("tasks.safetensors");
    Experiments.episodes(small("glyphs"), Split.TEST, 3, out);
    Experiments.episodes(small("glyphs"), Split.TEST, 1, dir.resolve("sheet.png"));
    Map<String, PlainArray> written = tensors(out);
    try (Tasksets tasks = Tasksets.glyphs().shots(2).open()) {
      Task third = tasks.test().task(2);
      assertThat(written.get("query_x").shape()).isEqualTo(new Shape(3, 10, 1, 28, 28));
      assertThat(written.get("query_x").toFloats()).endsWith(third.queryX().toFloats());
      assertThat(written.get("support_y").toLongs()).endsWith(third.supportY().toLongs());
      assertThat(written.get("classes").toLongs())
          .endsWith(third.classes().stream().mapToLong(c -> c).toArray());
    }
    BufferedImage sheet = ImageIO.read(dir.resolve("sheet.png").toFile());
    assertThat(sheet.getHeight()).isBetween(5 * 28, 7 * 28);
  }
}
