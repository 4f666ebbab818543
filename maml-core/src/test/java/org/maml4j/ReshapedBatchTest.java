package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inductive norm in networks whose norm does not get one row for each example. */
class ReshapedBatchTest {
  /** As many steps as there are examples, so that sizes cannot tell the two axes apart. */
  private static final int STEPS = 4;

  private static final double[] SUPPORT = {1, 2, 4, 7, 11, 16, 22, 29};
  private static final double[] QUERIES = {3, 5, 9, -2, 100, 0, 40, 8};

  enum Fold implements Network {
    NONE,
    ROW_FOR_EACH_STEP,
    ONE_ROW,
    TIME_FIRST,
    FOLDED_OUTPUTS,
    EXAMPLE_BY_EXAMPLE;

    @Override
    public Map<String, PlainArray> init(long seed) {
      Map<String, PlainArray> weights = new LinkedHashMap<>();
      weights.put("offset", PlainArray.of(new double[] {0}, 1));
      weights.put("norm.weight", PlainArray.of(new double[] {1}, 1));
      weights.put("norm.bias", PlainArray.of(new double[] {0}, 1));
      return weights;
    }

    @Override
    public NDArray body(Parameters p, NDArray input, Context context) {
      UnaryOperator<NDArray> norm =
          z -> context.normalize("norm", z, p.get("norm.weight"), p.get("norm.bias"), 1e-5);
      NDArray x = input.add(p.get("offset")).reshape(-1, 1, STEPS);
      return switch (this) {
        case NONE -> norm.apply(x);
        case ROW_FOR_EACH_STEP -> norm.apply(x.reshape(-1, 1)).reshape(-1, STEPS);
        case ONE_ROW -> norm.apply(x.reshape(1, 1, -1)).reshape(-1, STEPS);
        case TIME_FIRST -> norm.apply(x.swapAxes(0, 2)).swapAxes(0, 2);
        case FOLDED_OUTPUTS -> norm.apply(x).reshape(-1, 1);
        case EXAMPLE_BY_EXAMPLE ->
            x.split(x.size(0)).stream().map(norm).reduce(NDArray::concat).orElseThrow();
      };
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "EXAMPLE_BY_EXAMPLE")
  void queriesAreNormalisedByAllOfTheSupportSetAndNothingElse(Fold network) {
    double mean = Arrays.stream(SUPPORT).average().orElseThrow();
    double variance =
        Arrays.stream(SUPPORT).map(x -> (x - mean) * (x - mean)).average().orElseThrow();
    double[] expected =
        Arrays.stream(QUERIES).map(x -> (x - mean) / Math.sqrt(variance + 1e-5)).toArray();
    try (Maml maml = Examples.exact(network, Adaptation.of(0.1));
        Learner learner = maml.clone()) {
      NDArray outputs =
          learner.forward(PlainArray.of(QUERIES, 2, STEPS), PlainArray.of(SUPPORT, 2, STEPS));

      assertThat(PlainArray.of(outputs).toDoubles()).containsExactly(expected, within(1e-12));
      // The offset cancels only if the gradient flows through the support set's mean.
      assertThat(Examples.flat(learner.metaGradient(outputs.sum()).toPlain()))
          .containsExactly(
              new double[] {0, Arrays.stream(expected).sum(), QUERIES.length}, within(1e-12));
    }
  }

  @Test
  void aNormThatIsCalledForEachExampleIsRefused() {
    try (Maml maml = Examples.exact(Fold.EXAMPLE_BY_EXAMPLE, Adaptation.of(0.1));
        Learner learner = maml.clone()) {
      PlainArray support = PlainArray.of(SUPPORT, 2, STEPS);

      assertThatThrownBy(() -> learner.forward(support.rows(0), support))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("reshapes", "inductive");
    }
  }
}
