package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskNormTest {
  @TempDir Path dir;

  @Test
  void taskNormLearnsItsBlendAndRepeats() {
    Config whole = config().with("norm", "task");

    Result result = Runs.train(whole);

    assertThat(
            Runs.read(result.dir(), "last")
                .weights()
                .get("task-norm/features.0.normalize")
                .toDoubles())
        .doesNotContain(0.0);
    assertRepeats(whole, result);
  }

  private Config config() {
    return Runs.glyphs(dir.resolve("whole"))
        .with("model", "cnn4")
        .with("image-size", 16)
        .with("ways", 3)
        .with("meta-batch-size", 3)
        .with("micro-batch", 1)
        .with("valid-tasks", 0)
        .with("test-tasks", 2)
        .with("iterations", 3)
        .with("workers", 1);
  }

  private void assertRepeats(Config whole, Result result) {
    Config pieces = whole.with("runs-dir", dir.resolve("pieces")).with("workers", 3);
    Runs.stop(pieces, 1);
    Result resumed = Runs.train(pieces);

    assertThat(Runs.read(resumed.dir(), "last").weights())
        .isEqualTo(Runs.read(result.dir(), "last").weights());
    assertThat(resumed.last().test().orElseThrow().figures())
        .isEqualTo(result.last().test().orElseThrow().figures());
  }
}
