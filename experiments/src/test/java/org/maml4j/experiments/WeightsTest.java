package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.experiments.Runs.file;
import static org.maml4j.experiments.Runs.read;
import static org.maml4j.experiments.Runs.train;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Runs.Heard;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.tasksets.Split;

/** What is done with a run's weights afterwards: eval, average and init. */
class WeightsTest {
  private static final Config AS_TRAINED = Config.defaults();

  @TempDir Path dir;

  private static Evaluated test(Path run, Config overrides) {
    return Experiments.evaluate(run, "last", Split.TEST, overrides, new Heard());
  }

  @Test
  void oneFileIsEnoughToRepeatTheTest() throws IOException {
    Result result = train(Runs.glyphs(dir));
    Path alone = Files.move(file(result.dir(), "last"), dir.resolve("alone"));
    Evaluated evaluated = test(alone, AS_TRAINED);
    assertThat(evaluated.score().figures())
        .isEqualTo(result.last().test().orElseThrow().figures())
        .containsKey("top3")
        .doesNotContainKey("top5");
    assertThat(Arrays.stream(evaluated.accuracies()).sum() / 4)
        .isCloseTo(evaluated.score().accuracy(), within(1e-12));
  }

  @Test
  void eachInnerStepScoresLikeAnEvaluationThatEndsThere() {
    Path run = train(Runs.waves(dir)).dir();
    List<Score> byStep = test(run, AS_TRAINED.with("adaptation-steps", 2)).byStep();
    assertThat(byStep).extracting(Score::loss).hasSize(3).doesNotHaveDuplicates();
    for (int steps = 0; steps < 2; steps++) {
      assertThat(test(run, AS_TRAINED.with("test-adaptation-steps", steps)).score().loss())
          .isCloseTo(byStep.get(steps).loss(), within(1e-5));
    }
    assertThat(test(run, AS_TRAINED.with("shots", 9)).config().toMap())
        .containsEntry("test-shots", 9)
        .containsEntry("test-queries", 5);
    assertThatThrownBy(() -> test(run, AS_TRAINED.with("width", 5)))
        .hasMessageContaining("has the shape");
    assertThatThrownBy(() -> test(run, AS_TRAINED.with("meta-lr", 1)))
        .hasMessageContaining("only training");
  }

  @Test
  void storedEvaluationIsReadUnlessItIsDamaged() throws IOException {
    Result result = train(Runs.waves(dir).with("valid-every", 0));
    Path stored = result.dir().resolve("evaluations").toFile().listFiles()[0].toPath();
    Files.writeString(stored, " " + Files.readString(stored));
    double[] losses = test(result.dir(), AS_TRAINED).losses();
    assertThat(stored).as("read, and not written again").content().startsWith(" ");
    Runs.edit(stored, "(\"losses\":\\[)[^,]*", "$1123");
    assertThat(test(result.dir(), AS_TRAINED).losses()).isEqualTo(losses);
    Files.writeString(stored, "{\"score\":");
    assertThat(test(result.dir(), AS_TRAINED).losses()).hasSize(4).doesNotContain(123);
  }

  @Test
  void averageIsTheMeanOfTheLatestKeptCheckpoints() {
    Path run = train(Runs.waves(dir).with("keep-every", 7)).dir();
    Path out = dir.resolve("mean");
    assertThat(Experiments.average(run, 2, out)).containsExactly(14L, 21L);
    Map<String, PlainArray> mean = Checkpoint.read(out).weights();
    read(run, "step-14")
        .weights()
        .forEach(
            (name, weight) -> {
              float other = read(run, "step-21").weights().get(name).toFloats()[0];
              assertThat(mean.get(name).toFloats()[0])
                  .isEqualTo((weight.toFloats()[0] + other) / 2);
            });
    assertThat(test(out, AS_TRAINED).score().loss()).isPositive();
    assertThatThrownBy(() -> Experiments.average(run, 4, out)).hasMessageContaining("kept 3");
  }

  @Test
  void initFilesAreToldApartByContentAlone() {
    Path run = train(Runs.waves(dir)).dir();
    Path init = dir.resolve("init");
    Config config = Runs.waves(dir).with("iterations", 0).with("init", init);
    Experiments.export(run, "last", init);
    String first = train(config).signature();
    Experiments.export(run, "previous", init);
    assertThat(train(config).signature()).isNotEqualTo(first);
    assertThat(train(config.with("init", file(run, "last"))).signature()).isEqualTo(first);
  }

  @Test
  void partialInitTakesWhatFitsAndListsTheRest() {
    Path source = train(Runs.glyphs(dir)).dir();
    Config three = Runs.glyphs(dir).with("ways", 3).with("iterations", 0);
    Heard heard = new Heard();
    Result result =
        Experiments.train(
            three.with("init", file(source, "last")).with("init-partial", true), heard);
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("16 of the model's 18", "classifier.weight has", "classifier.bias has");
    Map<String, PlainArray> trained = read(source, "last").weights();
    Map<String, PlainArray> untrained = read(train(three).dir(), "last").weights();
    assertThat(read(result.dir(), "last").weights())
        .allSatisfy(
            (name, weight) ->
                assertThat(weight)
                    .isEqualTo((name.startsWith("classifier") ? untrained : trained).get(name)));
  }

  @Test
  void trainedClassesFollowTheWeightsAndAreRefusedUnlessAskedFor() {
    Path run = train(Runs.glyphs(dir).with("keep-every", 1)).dir();
    Config otherSplit = AS_TRAINED.with("split-seed", 1);
    assertThatThrownBy(() -> test(run, otherSplit))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("trained on", "423 test classes", "--allow-trained-classes");
    assertThat(test(run, otherSplit.with("allow-trained-classes", true)).losses()).hasSize(4);

    Experiments.average(run, 2, dir.resolve("mean"));
    Experiments.export(dir.resolve("mean"), "last", dir.resolve("export"));
    Config heir = Runs.glyphs(dir).with(otherSplit).with("init", dir.resolve("export"));
    assertThatThrownBy(() -> train(heir)).hasMessageContaining("100 validation classes");
    Path unjudged = train(heir.with("valid-every", 0).with("test-tasks", 0)).dir();
    assertThatThrownBy(() -> test(unjudged, AS_TRAINED)).hasMessageContaining("trained on");
  }
}
