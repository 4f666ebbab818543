package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LearningTest {
  private static final Config SMALL =
      Config.of(
          Map.of(
              "dataset", "glyphs",
              "image-size", 12,
              "model", "omniglot-fc",
              "width", 16,
              "shots", 2,
              // Running statistics would improve even if the weights did not.
              "norm", "transductive",
              "meta-batch-size", 2,
              "meta-lr", 0.01,
              "valid-every", 0,
              "test-tasks", 60));

  /** Each gains about 20 points or more. Few inner steps keep the untrained weights near chance. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "maml, iterations=100",
    "fomaml, iterations=200 adaptation-steps=2 fast-lr=0.5 meta-lr=0.002 meta-batch-size=8",
    "anil, iterations=60",
    "meta-sgd, iterations=80",
    "meta-curvature, iterations=80",
    "maml++, iterations=100 adaptation-steps=1",
    "reptile, iterations=200 adaptation-steps=4 fast-lr=0.5 meta-lr=1 test-adaptation-steps=1",
    "imaml, iterations=100 adaptation-steps=2 fast-lr=0.5 meta-lr=0.005 imaml-lambda=0.5",
    "protonet, iterations=40",
    "pretrain, iterations=150 test-adaptation-steps=5"
  })
  void briefTrainingGainsTenPointsOnUnseenClasses(
      String algorithm, String options, @TempDir Path dir) {
    Config config =
        SMALL
            .with("algorithm", algorithm)
            .with("micro-batch", 8)
            .with("intra-op-threads", 1)
            .with("runs-dir", dir);
    for (String option : options.split(" ")) {
      String[] pair = option.split("=");
      config = config.with(pair[0], pair[1]);
    }
    double untrained = accuracy(config.with("iterations", 0));

    assertThat(accuracy(config)).isGreaterThan(untrained + 0.1);
  }

  private static double accuracy(Config config) {
    return Experiments.train(config, new Listener() {}).last().test().orElseThrow().accuracy();
  }
}
