package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.ComputeOptions;

/**
 * The tests' JVM has no optimising compiler. What does run on our kernels is in
 * .ci/check_kernels.py.
 */
class KernelChoiceTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "precision, fp64, only in --precision fp32",
    "precision, bf16, only in --precision fp32",
    "inner-loop, autograd, autograd needs libtorch",
    "algorithm, meta-sgd, without -XX:TieredStopAtLevel",
    "seed, 1, without -XX:TieredStopAtLevel"
  })
  void simdSaysWhyItCannotRunAndAutoTakesLibtorch(String option, String value, String cause) {
    Config config = Runs.waves(dir).with(option, value).with("iterations", 0);

    assertThatThrownBy(() -> Runs.train(config.with("kernels", "simd")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
    assertThat(dir).isEmptyDirectory();
    assertThat(Runs.train(config).config().toMap()).containsEntry("kernels", "libtorch");
  }

  @ParameterizedTest
  @CsvSource({
    "algorithm, meta-sgd, more than take MAML",
    "inner-optimizer, adam, not plain gradient descent",
    "dropout, 0.1, has dropout",
    "precision, fp64, only in --precision fp32",
    "kernels, libtorch, has --kernels libtorch",
    "seed, 1, without -XX:TieredStopAtLevel"
  })
  void aRunSaysWhichPathItTakesAndWhy(String option, String value, String cause) {
    List<String> said = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void explained(String reason) {
            said.add(reason);
          }
        };

    Result result =
        Experiments.train(Runs.waves(dir).with(option, value).with("iterations", 0), listener);

    assertThat(said)
        .singleElement()
        .asString()
        .contains(cause, result.config().toMap().get("inner-loop") + " loop runs on libtorch");
    assertThat(result.dir().resolve("train.log")).content().contains(said.get(0));
  }

  @Test
  void theTapeIsRefusedWhereItCannotRun() {
    assertThatThrownBy(
            () -> Runs.train(Runs.waves(dir).with("inner-loop", "tape").with("precision", "fp64")))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("--inner-loop tape cannot run", "fp32");
  }

  @Test
  void aStoredPlanWithoutKernelsIsOnLibtorch() {
    Config planned =
        ComputeOptions.planned(Config.defaults(), Map.of("inner-loop", "fused"), warning -> {});

    assertThat(planned.toMap()).containsEntry("kernels", "libtorch");
    assertThat(ComputeOptions.planned(Config.defaults(), Map.of(), warning -> {}).toMap())
        .isEmpty();
  }
}
