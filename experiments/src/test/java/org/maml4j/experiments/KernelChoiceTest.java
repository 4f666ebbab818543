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
    "algorithm, meta-sgd, more than take MAML",
    "inner-optimizer, adam, not plain gradient descent",
    "dropout, 0.1, such as dropout",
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

  @Test
  void aStoredPlanWithoutKernelsIsOnLibtorch() {
    Config planned =
        ComputeOptions.planned(Config.defaults(), Map.of("inner-loop", "fused"), warning -> {});

    assertThat(planned.toMap()).containsEntry("kernels", "libtorch");
    assertThat(ComputeOptions.planned(Config.defaults(), Map.of(), warning -> {}).toMap())
        .isEmpty();
  }
}
