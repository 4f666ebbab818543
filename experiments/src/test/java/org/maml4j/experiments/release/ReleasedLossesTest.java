package org.maml4j.experiments.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;

/** Each algorithm starts to train as it did under release 0.1.0. */
class ReleasedLossesTest {
  private static final Config TINY =
      Config.of(
          Map.of(
              "precision", "fp64",
              "shots", 2,
              "meta-batch-size", 2,
              "micro-batch", 2,
              "intra-op-threads", 1,
              "iterations", 3,
              "log-every", 1,
              "valid-every", 0,
              "test-tasks", 2));

  /** The inner loop that was chosen; then the loss of each iteration, and that of the test. */
  record Trained(String innerLoop, List<Double> losses) {}

  static List<Pin> pins() throws IOException {
    return Pin.in("losses.txt");
  }

  @ParameterizedTest
  @MethodSource("pins")
  void theFirstLossesAndTheChosenInnerLoopStay(Pin pin, @TempDir Path dir) {
    String[] expected = pin.expected().split(" ");
    Trained trained = train(pin, dir);

    assertThat(trained.innerLoop()).isEqualTo(expected[0]);
    assertThat(trained.losses()).hasSize(expected.length - 1);
    for (int i = 1; i < expected.length; i++) {
      assertThat(trained.losses().get(i - 1))
          .as("loss %s", i)
          .isCloseTo(Double.parseDouble(expected[i]), withinPercentage(100 * tolerance(pin)));
    }
  }

  /**
   * Relative, as processors round differently. Running statistics let the rounding noise that Adam
   * puts into biases reach the test loss, and DJL draws a block's weights in float32.
   */
  private static double tolerance(Pin pin) {
    return pin.options().matches(".*(protonet|pretrain|old-model).*") ? 1e-5 : 1e-9;
  }

  static Trained train(Pin pin, Path dir) {
    List<Double> losses = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void logged(long iteration, Score score, double stepMillis) {
            losses.add(score.loss());
          }
        };
    Result result = Experiments.train(TINY.with(pin.config()).with("runs-dir", dir), listener);
    losses.add(result.last().test().orElseThrow().loss());
    return new Trained(
        result.config().toMap().getOrDefault("inner-loop", "none").toString(), losses);
  }
}
