package org.maml4j.internal.batches;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;

class OutcomeTest {
  private static Outcome outcome(float[] logits, long... labels) {
    return new Outcome(
        0, PlainArray.of(logits, labels.length, 3), PlainArray.of(labels, labels.length));
  }

  @Test
  void accuracyIsTheShareOfLabelsAmongTheHighestLogits() {
    // The labels rank first, second, third and first.
    Outcome outcome = outcome(new float[] {3, 2, 1, 3, 2, 1, 3, 2, 1, -5, -4, -3}, 0, 1, 2, 2);

    assertThat(outcome.accuracy(1)).isEqualTo(0.5);
    assertThat(outcome.accuracy(2)).isEqualTo(0.75);
    assertThat(outcome.accuracy(5)).isEqualTo(1);
  }

  @Test
  void equalLogitsScoreChance() {
    assertThat(outcome(new float[9], 0, 1, 2).accuracy(1)).isEqualTo(1.0 / 3);
  }

  @Test
  void aQueryWithALogitThatIsNotANumberIsWrong() {
    Outcome outcome = outcome(new float[] {Float.NaN, 0, 0, 9, Float.NaN, 0, 9, 0, 0}, 0, 0, 0);

    assertThat(outcome.accuracy(1)).isEqualTo(1.0 / 3);
    assertThat(outcome.accuracy(3)).isEqualTo(1.0 / 3);
  }

  @Test
  void onlyIntegerTargetsAreLabels() {
    PlainArray values = PlainArray.of(new float[3], 3, 1);

    assertThat(new Outcome(0, values, values).hasLabels()).isFalse();
    assertThat(outcome(new float[3], 0).hasLabels()).isTrue();
  }
}
