package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.Algorithm;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.heads.Head;
import org.maml4j.experiments.internal.scores.Baselines;
import org.maml4j.experiments.internal.scores.Calibration;
import org.maml4j.experiments.internal.scores.Mistakes;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.spec.MethodSpec;
import org.maml4j.tasksets.Split;

/** What a result says of how it was measured, and evaluation under other heads. */
class ConditionsTest {
  @TempDir Path dir;

  private record Method(MethodSpec methodSpec) implements AlgorithmPlugin {}

  private Config glyphs() {
    return Runs.glyphs(dir).with("ways", 4).with("queries", 3);
  }

  private static Score evaluate(Result run, Map<String, ?> overrides) {
    return Experiments.evaluate(
            run.dir(), "last", Split.TEST, Config.of(overrides), new Runs.Heard())
        .score();
  }

  private static JsonNode status(Result run) {
    return new RunFolder(run.dir()).status();
  }

  @Test
  void aTransductiveRunAlsoGivesWhatTheSupportSetsStatisticsScore() {
    Result run = Runs.train(glyphs());
    Score test = run.last().test().orElseThrow();

    assertThat(test.inductive().orElseThrow().loss())
        .isEqualTo(evaluate(run, Map.of("norm", "inductive")).loss())
        .isNotEqualTo(test.loss());
    JsonNode json = status(run);
    assertThat(json.path("test_inductive").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(json.path("test")::fieldNames);
    assertThat(json.path("test").toString())
        .contains(
            "\"norm\":\"transductive\",\"transductive\":true,\"split\":\"test\",\"ways\":4,\"shots\":1,\"queries\":3",
            "\"chance\":0.25");
    assertThat(json.path("test_inductive").toString())
        .contains("\"norm\":\"inductive\",\"transductive\":false");
    assertThat(json.at("/validation/transductive").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"norm, inductive", "norm, task", "norm, running", "model, mlp"})
  void anInductiveRunSaysSoAndHasNoSecondFigure(String option, String value) {
    JsonNode json = status(Runs.train(glyphs().with(option, value)));

    assertThat(json.at("/test/transductive").asBoolean(true)).isFalse();
    assertThat(json.path("test_inductive").isNull()).isTrue();
  }

  @Test
  void aPluginThatLooksAtOtherQueriesIsFoundOut() {
    Algorithm centring =
        episode ->
            queries -> {
              NDArray logits = episode.model(episode.learner()).outputs(queries);
              return logits.sub(logits.mean(new int[] {0}));
            };
    Plugin.register(new Method(MethodSpec.of("centring", run -> centring)));

    Result run =
        Runs.train(glyphs().with("model", "mlp").with("width", 16).with("algorithm", "centring"));

    // A lone query is its own mean, so its logits are all 0.
    assertThat(run.last().test().orElseThrow().inductive().orElseThrow().loss())
        .isCloseTo(Math.log(4), within(1e-6));
  }

  @Test
  void theNearestMeanOfRawInputsIsWorkedOutByHand() {
    PlainArray support = PlainArray.of(new double[] {0, 0, 2, 0, 5, 5}, 3, 2);
    // The means are (1, 0) and (5, 5), so the last query is nearer to the wrong one.
    PlainArray queries = PlainArray.of(new double[] {2, 2, 4, 3, 0, 0, 3, 2}, 4, 2);
    Baselines baselines = new Baselines();

    baselines.add(
        Task.of(
            support,
            PlainArray.of(new long[] {0, 0, 1}, 3),
            queries,
            PlainArray.of(new long[] {0, 1, 0, 1}, 4)));

    assertThat(baselines.toJson().toString())
        .isEqualTo("{\"chance\":0.5,\"nearest_mean\":0.75,\"nearest_mean_ci95\":null}");
  }

  @Test
  void confusionsAndCalibrationAreWorkedOutByHand() {
    PlainArray labels = PlainArray.of(new long[] {0, 0, 0, 1}, 4);
    PlainArray x = PlainArray.filled(0, new Shape(4, 1));
    double odds = Math.log(3);
    PlainArray logits = PlainArray.of(new double[] {0, odds, 0, odds, odds, 0, 0, odds}, 4, 2);
    Mistakes mistakes = new Mistakes(List.of("ant", "bee", "cat"));

    mistakes.add(
        Task.of(x, labels, x, labels).withClasses(List.of(2, 0)), new Outcome(0, logits, labels));

    assertThat(mistakes.toJson().get("confusions").toString())
        .isEqualTo("[{\"class\":\"cat\",\"taken_for\":\"ant\",\"count\":2,\"queries\":3}]");
    Calibration calibration = new Calibration();
    calibration.add(mistakes.toJson().get("calibration"));
    assertThat(calibration.error()).isCloseTo(0.75 - 0.5, within(1e-12));
  }

  @Test
  void theCentroidHeadOnProtoNetIsProtoNet() {
    Result run = Runs.train(glyphs().with("algorithm", "protonet").with("train-ways", 4));

    assertThat(evaluate(run, Map.of("head", "centroid")).loss())
        .isCloseTo(run.last().test().orElseThrow().loss(), within(1e-5));
  }

  @Test
  void everyHeadTestsMamlsBodyWithMoreWaysAndOnlyTwoAreTransductive() {
    Result run = Runs.train(glyphs().with("norm", "inductive"));
    Map<String, Score> scores = new HashMap<>();

    for (Head head : Head.values()) {
      scores.put(head.word(), evaluate(run, Map.of("head", head.word(), "ways", 6)));
    }

    scores.forEach(
        (head, score) -> {
          assertThat(score.chance()).isCloseTo(1.0 / 6, within(1e-12));
          assertThat(score.inductive().isPresent()).isEqualTo(head.matches("tim|laplacian"));
        });
    assertThat(scores.values().stream().map(Score::loss)).doesNotHaveDuplicates();
    assertThat(scores.get("laplacian").inductive().orElseThrow().loss())
        .isEqualTo(scores.get("simpleshot").loss());
  }

  @Test
  void optionsThatWouldDoNothingAreRefused() {
    Result run = Runs.train(glyphs());

    assertThatThrownBy(() -> Runs.train(glyphs().with("head", "tim")))
        .hasMessageContaining("give it to eval");
    assertThatThrownBy(() -> evaluate(run, Map.of("head", "ridge", "fast-lr", 1)))
        .hasMessageContaining("no effect with --head");
    assertThatThrownBy(() -> evaluate(run, Map.of("head", "ridge", "head-steps", 1)))
        .hasMessageContaining("needs --head tim or laplacian");
    assertThatThrownBy(() -> evaluate(run, Map.of("head", "ridge", "inner-optimizer", "adam")))
        .hasMessageContaining("no effect with --head");
    assertThatThrownBy(() -> evaluate(run, Map.of("norm", "task")))
        .hasMessageContaining("if it was trained with it");
    assertThatThrownBy(
            () -> Runs.train(glyphs().with("algorithm", "cavia").with("adapt", "classifier.*")))
        .hasMessageContaining("adapts its context and no parameter");
  }
}
