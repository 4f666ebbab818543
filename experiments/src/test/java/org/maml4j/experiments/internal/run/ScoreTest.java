package org.maml4j.experiments.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.internal.batches.Outcome;

class ScoreTest {
  private static Means score(double[] losses, long... labels) {
    Tally tally = new Tally(Map.of());
    PlainArray saysOne = PlainArray.of(new double[] {0, 1}, 1, 2);
    for (int i = 0; i < losses.length; i++) {
      PlainArray targets = labels.length == 0 ? saysOne : PlainArray.of(new long[] {labels[i]}, 1);
      tally.add(new Outcome(losses[i], saysOne, targets));
    }
    return tally.score();
  }

  @Test
  void intervalsAreSciPys() {
    Means score = score(new double[] {0.5, 1.25, 2, 0.75, 3.5}, 1, 0, 1, 1, 0);
    // stats.t.ppf(0.975, 4) * stats.sem(x)
    assertThat(score.score().lossCi95()).isCloseTo(1.4983803127740931, within(1e-9));
    assertThat(score.score().ci95()).isCloseTo(0.6800873806582557, within(1e-9));
    assertThat(score.score().accuracy()).isCloseTo(0.6, within(1e-15));
  }

  @Test
  void lossThatIsNotFiniteIsLeftOutAndCounted() {
    Means score = score(new double[] {2, Double.NaN, Double.POSITIVE_INFINITY});
    assertThat(score.score().loss()).isEqualTo(2);
    assertThat(score.score().nonFinite()).isEqualTo(2);
    assertThat(score.score().lossCi95()).isNaN();
    assertThat(score.beats(score(new double[] {9, 9, 9}))).isFalse();
  }

  @Test
  void divergedLossIsPrintedWithAnExponent() {
    // With two tasks, the interval is 12.706 times half their distance.
    assertThat(score(new double[] {1, 3}).score()).hasToString("loss 2.0000 +- 12.7062");
    assertThat(score(new double[] {1e16, 3e16}).score()).hasToString("loss 2.00e+16 +- 1.27e+17");
  }

  @Test
  void accuracyDecidesWhatIsBestAndLossDoesForRegression() {
    assertThat(score(new double[] {9}, 1).beats(score(new double[] {1}, 0))).isTrue();
    assertThat(score(new double[] {1}).beats(score(new double[] {9}))).isTrue();
    assertThat(score(new double[] {1}).beats(score(new double[] {1}))).isFalse();
  }

  @Test
  void topThreeIsAMeanOverAllTasksWhereWaysVary() {
    Tally tally = new Tally(Map.of());
    for (int ways : new int[] {2, 3, 4, 2, 5}) {
      // The label's logit is the lowest.
      double[] logits = IntStream.range(0, ways).asDoubleStream().toArray();
      tally.add(new Outcome(1, PlainArray.of(logits, 1, ways), PlainArray.of(new long[] {0}, 1)));
    }
    assertThat(tally.score().figure("top3")).isCloseTo(0.6, within(1e-15));
    assertThat(tally.score().score().figures()).doesNotContainKey("top5");
  }
}
