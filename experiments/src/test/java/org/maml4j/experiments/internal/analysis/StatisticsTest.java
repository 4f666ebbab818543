package org.maml4j.experiments.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

/** Expected values are those of scipy.stats: t.ppf, ttest_ind(equal_var=False) and ttest_rel. */
class StatisticsTest {
  private static final double[] BEFORE = {0.8, 0.6, 1, 0.4, 0.8, 0.6};
  private static final double[] AFTER = {1, 0.6, 1, 0.8, 0.8, 1};

  private static void assertSpans(Estimate estimate, double low, double high) {
    assertThat(estimate.mean() - estimate.ci95()).isCloseTo(low, within(1e-9));
    assertThat(estimate.mean() + estimate.ci95()).isCloseTo(high, within(1e-9));
  }

  @Test
  void intervalOverSeedsIsStudents() {
    assertSpans(Estimate.of(0.941, 0.953, 0.947), 0.947 - 0.0149048262705, 0.947 + 0.0149048262705);
    assertThat(Estimate.of(0.9).ci95()).isNaN();
  }

  @Test
  void differenceOfGroupsHasWelchsInterval() {
    double[] from = {0.941, 0.953, 0.947};
    double[] to = {0.92, 0.931, 0.902, 0.915};
    assertSpans(Estimate.welch(from, to), -0.048361498614030246, -0.011638501385969585);
    assertThat(Estimate.welch(from, new double[] {0.9}).ci95()).isNaN();
    assertSpans(Estimate.welch(new double[] {1, 1}, new double[] {3, 3}), 2, 2);
  }

  @Test
  void pairingNarrowsTheInterval() {
    assertSpans(
        Difference.paired(BEFORE, AFTER).estimate(), -0.039692695308934656, 0.37302602864226797);
    assertSpans(
        Difference.unpaired(BEFORE, AFTER).estimate(), -0.07712972012136948, 0.4104630534547032);
  }

  @Test
  void pairsAreTheSharedTasksWithFiniteFigures() {
    double[] from = {0.8, 0.6, 1, 0.4, 0.8, 0.6, Double.NaN};
    double[] to = {1, 0.6, 1, 0.8, 0.8, 1, 7, 9};
    Difference difference = Difference.paired(from, to);
    assertSpans(difference.estimate(), -0.039692695308934656, 0.37302602864226797);
    assertThat(difference.note())
        .contains("same 6 tasks, without 1", "leaves out training variance");
  }
}
