package org.maml4j.experiments.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.maml4j.formats.internal.files.Json;

class ResultsTest {
  private static JsonNode score(int tasks, double accuracy, double loss) {
    return Json.object().put("tasks", tasks).put("accuracy", accuracy).put("loss", loss);
  }

  @Test
  void anotherProcessorsRoundingIsNoChangeOfScore() {
    // One cnn4 after five inner steps, with and without the processor's wide vectors.
    JsonNode stored = score(200, 0.361, 1.4724);
    assertThat(Results.agree(score(200, 0.361, 1.4726), stored)).isTrue();
    // One of its thousand answers flips.
    assertThat(Results.agree(score(200, 0.362, 1.4726), stored)).isTrue();
    assertThat(Results.agree(score(200, 0.366, 1.4724), stored)).isFalse();
    assertThat(Results.agree(score(200, 0.361, 1.48), stored)).isFalse();
  }

  @Test
  void anotherNumberOfTasksIsAChange() {
    assertThat(Results.agree(score(1001, 0.5, 1), score(1000, 0.5, 1))).isFalse();
  }
}
