package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.PlainArray;

class NetworkOptionsTest {
  @TempDir Path runs;

  private Map<String, PlainArray> trained(Config config) {
    return Runs.read(Runs.train(config.with("valid-every", 0).with("test-tasks", 0)).dir(), "last")
        .weights();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fused", "autograd"})
  void withoutANormScaleItStaysAtOneWhileTheShiftLearns(String loop) {
    Map<String, PlainArray> weights =
        trained(
            Runs.glyphs(runs)
                .with("model", "omniglot-cnn")
                .with("no-norm-scale", true)
                .with("inner-loop", loop));
    for (int block = 0; block < 4; block++) {
      assertThat(weights.get("base." + block + ".normalize.weight").toDoubles()).containsOnly(1);
    }
    assertThat(weights.get("base.0.normalize.bias").toDoubles()).doesNotContain(0);
  }

  @Test
  void wideningMultipliesEachBlocksChannels() {
    Map<String, PlainArray> weights =
        trained(
            Runs.glyphs(runs).with("model", "cnn4").with("widening", 1.5).with("iterations", 0));
    // 4, 6, 9 and 13.5, which is rounded.
    assertThat(weights.get("features.1.conv.weight").shape().getShape())
        .containsExactly(6, 4, 3, 3);
    assertThat(weights.get("features.3.conv.weight").shape().getShape())
        .containsExactly(14, 9, 3, 3);
    assertThat(weights.get("classifier.weight").shape().getShape()).containsExactly(5, 14);
  }
}
