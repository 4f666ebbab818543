package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;

/** Reptile with {@code --carry-state}, in whole runs. */
class CarryStateTest {
  @TempDir Path dir;

  private Config config(String folder) {
    return Runs.glyphs(dir.resolve(folder))
        .with("algorithm", "reptile")
        .with("model", "reptile-cnn")
        .with("carry-state", true)
        .with("inner-optimizer", "adam")
        .with("fast-lr", 0.001)
        .with("meta-lr", 0.5)
        .with("schedule", "constant")
        .with("adaptation-steps", 4)
        .with("meta-batch-size", 3)
        .with("micro-batch", 1)
        .with("valid-tasks", 1)
        .with("test-tasks", 2)
        .with("iterations", 3);
  }

  @Test
  void theStateIsStoredSoThatResumingAndEvaluationRepeat() {
    Result result = Runs.train(config("whole").with("workers", 1));
    Config pieces = config("pieces").with("workers", 2).with("valid-every", 1);
    Runs.stop(pieces, 2);
    Path resumed = Runs.train(pieces).dir();

    Map<String, PlainArray> weights = Runs.read(result.dir(), "last").weights();
    // Three outer steps, each half of the way through four inner ones.
    assertThat(weights.get("carried/steps").toDoubles()).containsExactly(6);
    assertThat(Runs.read(resumed, "last").weights()).isEqualTo(weights);
    assertThat(Experiments.evaluate(resumed, "last", Split.TEST, Config.defaults()).score().loss())
        .isEqualTo(result.last().test().orElseThrow().loss());
  }

  @Test
  void aRateThatRisesPastOneIsRefused() {
    assertThatThrownBy(
            () -> Runs.train(config("runs").with("schedule", "linear").with("min-lr", 5)))
        .hasMessageContaining("needs an outer step");
  }

  @Test
  void initTakesTheStateWholeOrNotAtAll() {
    Config next =
        config("next").with("init", Runs.train(config("runs")).dir()).with("iterations", 0);
    assertThat(Runs.read(Runs.train(next).dir(), "last").weights().get("carried/steps").toDoubles())
        .containsExactly(6);

    Path wider =
        Experiments.train(next.with("ways", 6).with("init-partial", true), new Runs.Heard()).dir();
    Map<String, PlainArray> state = Runs.read(wider, "last").weights();
    assertThat(state.get("carried/steps").toDoubles()).containsExactly(0);
    assertThat(state.get("carried/exp_avg_sq/base.0.conv.weight").toDoubles()).containsOnly(0);
  }

  @Test
  void evaluationCanStartTheOptimizerAnew() {
    Result carried = Runs.train(config("runs"));
    Config anew = Config.defaults().with("carry-state", false);
    Config same =
        config("same").with("carry-state", false).with("init", carried.dir()).with("iterations", 0);

    assertThat(Experiments.evaluate(carried.dir(), "last", Split.TEST, anew).score().loss())
        .isEqualTo(Experiments.train(same, new Runs.Heard()).last().test().orElseThrow().loss())
        .isNotEqualTo(carried.last().test().orElseThrow().loss());
  }

  @ParameterizedTest
  @CsvSource({
    "inner-optimizer, sgd, has no state",
    "optimizer, adam, needs an outer step",
    "meta-lr, 1.5, needs an outer step",
    "clip-norm, 1, needs an outer step",
    "clip-value, 1, needs an outer step",
    "momentum, 0.9, needs an outer step",
    "weight-decay, 0.1, needs an outer step"
  })
  void optimizersThatCannotCarryAreRefused(String option, String value, String cause) {
    assertThatThrownBy(() -> Runs.train(config("runs").with(option, value)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
