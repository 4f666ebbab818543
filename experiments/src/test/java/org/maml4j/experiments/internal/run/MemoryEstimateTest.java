package org.maml4j.experiments.internal.run;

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
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.tasksets.Progress;

class MemoryEstimateTest {
  private static final Config DEEP =
      Config.of(
          Map.of(
              "dataset",
              "glyphs",
              "model",
              "cnn4",
              "width",
              64,
              "shots",
              10,
              "adaptation-steps",
              20,
              "meta-batch-size",
              1));

  private final List<String> warnings = new ArrayList<>();

  private static MemoryEstimate of(Config config) {
    try (OpenData data = OpenData.of(config, Progress.SILENT)) {
      return MemoryEstimate.of(data.spec(), data.tasksets());
    }
  }

  private static MemoryEstimate.Limits memory(double bytes) {
    return new MemoryEstimate.Limits(1e9, bytes, 0);
  }

  /** The peaks are the resident memory of whole processes on Linux. */
  @ParameterizedTest
  @CsvSource({
    "inner-loop, fused, 1112e6",
    "inner-loop, autograd, 2091e6",
    "algorithm, fomaml, 443e6"
  })
  void measuredPeaksAreMetAndNeverRefused(String option, String value, double peak) {
    MemoryEstimate estimate = of(DEEP.with(option, value));
    estimate.check(memory(1.3 * peak), false, warnings::add);
    assertThat(warnings).isEmpty();
    estimate.check(memory(0.7 * peak), false, warnings::add);
    assertThat(warnings).hasSize(1);
  }

  @Test
  void onlyNewRunsThatCannotFitAreRefused() {
    MemoryEstimate estimate = of(DEEP);
    assertThatThrownBy(() -> estimate.check(memory(5e8), false, warnings::add))
        .hasMessageContainingAll("0.5 GB", "--checkpoint-inner-steps");
    estimate.check(memory(5e8), true, warnings::add);
    estimate.check(new MemoryEstimate.Limits(1e9, 5e8, 1e9), false, warnings::add);
    assertThat(warnings).hasSize(2);
    of(DEEP.with("checkpoint-inner-steps", true)).check(memory(5e8), false, warnings::add);
    assertThat(warnings).hasSize(2);
    assertThatThrownBy(
            () -> estimate.check(new MemoryEstimate.Limits(1e5, 1e12, 0), false, warnings::add))
        .hasMessageContaining("-Xmx");
  }

  @Test
  void trainingIsRefusedBeforeItMakesFolders(@TempDir Path dir) {
    Config huge = DEEP.with("width", 2048).with("adaptation-steps", 100_000).with("runs-dir", dir);
    assertThatThrownBy(() -> Experiments.train(huge)).hasMessageContaining("This run needs about");
    assertThat(dir).isEmptyDirectory();
  }
}
