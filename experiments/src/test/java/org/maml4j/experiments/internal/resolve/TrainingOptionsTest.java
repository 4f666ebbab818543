package org.maml4j.experiments.internal.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.run.Trainer;

class TrainingOptionsTest {
  private static final Config SGD =
      Config.of(
          Map.of("dataset", "sinusoid", "optimizer", "sgd", "meta-lr", 1, "precision", "fp64"));

  @ParameterizedTest
  @CsvFileSource(resources = "/pytorch-schedules.csv")
  void schedulesGivePyTorchsRates(String options, String rates) {
    Config config = Config.defaults().with("meta-lr", 0.1).with("iterations", 20);
    for (String option : options.split(" ")) {
      config = config.with(option.split("=")[0], option.split("=")[1]);
    }
    Schedule schedule = RunSpec.of(config).outer().schedule();
    assertThat(LongStream.range(0, 20).mapToDouble(schedule::rate).toArray())
        .containsExactly(
            Stream.of(rates.split(" ")).mapToDouble(Double::parseDouble).toArray(), within(1e-14));
  }

  @Test
  void theRateStaysAtItsLastValuePastTheHorizon() {
    Config cosine = Config.of(Map.of("schedule", "cosine", "schedule-horizon", 10, "min-lr", 1e-5));
    assertThat(RunSpec.of(cosine).outer().schedule().rate(17)).isEqualTo(1e-5);
  }

  @Test
  void clippingAndWarmUpLimitHowFarAStepMoves() {
    assertThat(Arrays.stream(move(SGD.with("clip-value", 1e-3))).map(Math::abs).max().orElseThrow())
        .isCloseTo(1e-3, within(1e-12));
    assertThat(length(move(SGD.with("clip-norm", 0.01)))).isCloseTo(0.01, within(1e-6));
    assertThat(length(move(SGD.with("warmup-steps", 4))))
        .isCloseTo(length(move(SGD)) / 4, within(1e-12));
  }

  @Test
  void labelSmoothingAddsTheMeanOfAllWaysToTheTrainingLoss() {
    Config config =
        Config.of(
            Map.of("dataset", "glyphs", "width", 8, "meta-batch-size", 1, "precision", "fp64"));
    try (Trainer plain = Trainer.open(config);
        Trainer smooth = Trainer.open(config.with("label-smoothing", 0.25))) {
      var outcome = plain.step(0).outcomes().get(0);
      double[] logits = outcome.outputs().toDoubles();
      double uniform = 0;
      for (int row = 0; row < 25; row++) {
        double[] own = Arrays.copyOfRange(logits, 5 * row, 5 * row + 5);
        uniform +=
            (Math.log(Arrays.stream(own).map(Math::exp).sum()) - Arrays.stream(own).sum() / 5) / 25;
      }
      assertThat(smooth.step(0).outcomes().get(0).loss())
          .isCloseTo(0.75 * outcome.loss() + 0.25 * uniform, within(1e-12));
    }
  }

  private static double length(double[] vector) {
    return Math.sqrt(Arrays.stream(vector).map(x -> x * x).sum());
  }

  /** Returns how the first step changes each weight. */
  private static double[] move(Config config) {
    try (Trainer trainer = Trainer.open(config)) {
      double[] before = flat(trainer.loop().weights());
      trainer.step(0);
      double[] after = flat(trainer.loop().weights());
      Arrays.setAll(after, i -> after[i] - before[i]);
      return after;
    }
  }

  private static double[] flat(Map<String, PlainArray> weights) {
    return weights.values().stream().flatMapToDouble(w -> Arrays.stream(w.toDoubles())).toArray();
  }
}
