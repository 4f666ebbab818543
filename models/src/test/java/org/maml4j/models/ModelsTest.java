package org.maml4j.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;

class ModelsTest {
  static Stream<Arguments> networks() {
    // Each block has its weights, then a bias, a scale and a shift for each unit.
    return Stream.of(
        Arguments.of(
            Models.omniglotFc(5),
            new Shape(1, 28, 28),
            5,
            787 * 256 + 259 * 128 + 131 * 64 + 67 * 64 + 65 * 5),
        Arguments.of(Models.omniglotCnn(5), new Shape(1, 28, 28), 5, 112_261),
        Arguments.of(Models.cnn4(5), new Shape(3, 84, 84), 5, 32_901),
        Arguments.of(Models.resnet12(5), new Shape(3, 84, 84), 5, 12_424_320 + 641 * 5),
        Arguments.of(Models.mlp(), new Shape(1), 1, 2 * 40 + 41 * 40 + 41));
  }

  @ParameterizedTest
  @MethodSource("networks")
  void eachNetworkHasThePapersSize(Network network, Shape input, int outputs, int parameters) {
    Shape batch = new Shape(2).addAll(input);
    try (Maml maml = Maml.of(network, 0.1);
        Learner learner = maml.clone()) {
      assertThat(elements(maml.weights(), "")).hasSize(parameters);
      assertThat(
              learner
                  .forward(PlainArray.of(new float[(int) batch.size()], batch.getShape()))
                  .getShape())
          .isEqualTo(new Shape(2, outputs));
    }
  }

  @Test
  void finiteDifferencesAgreeWithTheMetaGradientOfAResidualNetwork() {
    Network network = Models.resnet12(new Shape(1, 16, 16), 2, 2);
    String name = "features.1.shortcut.conv.weight";
    try (Maml maml =
        Maml.builder(network, Adaptation.of(0.1)).precision(DataType.FLOAT64).build()) {
      Map<String, PlainArray> start = maml.weights();
      double[] losses = new double[2];
      double claimed = 0;
      for (int side = 0; side < 2; side++) {
        double[] values = start.get(name).toDoubles();
        values[0] += side == 0 ? -1e-7 : 1e-7;
        Map<String, PlainArray> moved = new HashMap<>(start);
        moved.put(name, PlainArray.of(values, start.get(name).shape().getShape()));
        maml.load(moved);
        try (Learner learner = maml.clone()) {
          learner.adapt(noiseLoss(learner, 1));
          NDArray loss = noiseLoss(learner, 2);
          losses[side] = loss.getDouble();
          claimed += learner.metaGradient(loss).get(name).toDoubleArray()[0] / 2;
        }
      }

      assertThat(Math.abs(claimed)).isGreaterThan(1e-3);
      assertThat(claimed).isCloseTo((losses[1] - losses[0]) / 2e-7, within(1e-6));
    }
  }

  private static NDArray noiseLoss(Learner learner, long seed) {
    PlainArray x = PlainArray.of(new Random(seed).doubles(4 * 256).toArray(), 4, 1, 16, 16);
    return Losses.crossEntropy(learner.forward(x), PlainArray.of(new long[] {0, 1, 0, 1}, 4));
  }

  @ParameterizedTest
  @EnumSource
  void parametersHaveLearn2learnsNamesAndShapes(Golden golden) {
    Map<String, PlainArray> theirs = golden.under("init/");

    assertThat(golden.network.init(0))
        .containsOnlyKeys(theirs.keySet())
        .allSatisfy((name, value) -> assertThat(value.shape()).isEqualTo(theirs.get(name).shape()));
  }

  @Test
  void theDenseNetworkStartsFromATruncatedNormalAndUnitScales() {
    Map<String, PlainArray> weights = Models.omniglotFc(100).init(1);

    // A standard normal that is cut at ±2 has the standard deviation 0.8796.
    assertSpread(elements(weights, "linear.weight"), 0.008796, 0.02);
    assertSpread(elements(weights, "classifier.weight"), 0.008796, 0.02);
    assertThat(elements(weights, "normalize.weight")).containsOnly(1);
    assertThat(elements(weights, ".bias")).containsOnly(0);
  }

  @Test
  void convolutionsStartXavierUniformWithUniformScales() {
    for (Network network :
        List.of(Models.omniglotCnn(5), Models.cnn4(new Shape(3, 84, 84), 5, 64))) {
      Map<String, PlainArray> weights = network.init(1);
      DoubleSummaryStatistics scales =
          Arrays.stream(elements(weights, "normalize.weight")).summaryStatistics();

      assertXavier(elements(weights, "2.conv.weight"), 64 * 9, 64 * 9);
      assertThat(scales.getMin()).isBetween(0.0, 0.05);
      assertThat(scales.getMax()).isBetween(0.95, 1.0);
      assertThat(scales.getAverage()).isCloseTo(0.5, within(0.07));
      assertThat(elements(weights, ".bias")).containsOnly(0);
    }
  }

  @Test
  void theStridedNetworksHeadIsStandardNormalAndThePooledOnesXavier() {
    double[] normal = elements(Models.omniglotCnn(100).init(1), "classifier.weight");

    assertThat(deviation(normal)).isCloseTo(1, within(0.03));
    assertThat(Arrays.stream(normal).max().orElseThrow()).isGreaterThan(3);
    assertXavier(elements(Models.cnn4(20).init(1), "classifier.weight"), 32 * 5 * 5, 20);
  }

  @Test
  void theSeedAloneDecidesTheWeightsAndNoTwoLayersShareThem() {
    Map<String, PlainArray> weights = Models.cnn4(5).init(1);

    assertThat(weights).isEqualTo(Models.cnn4(5).init(1)).isNotEqualTo(Models.cnn4(5).init(2));
    assertThat(weights.get("features.1.conv.weight"))
        .isNotEqualTo(weights.get("features.2.conv.weight"));
  }

  @Test
  void aNetworkThatCannotBeBuiltSaysWhy() {
    Map<String, ThrowingCallable> requests =
        Map.of(
            "16 x 16", () -> Models.cnn4(new Shape(3, 15, 84), 5, 32),
            "Use --model mlp", () -> Models.omniglotCnn(new Shape(7), 5, 8),
            "number of outputs", () -> Models.omniglotFc(0),
            "width", () -> Models.mlp(new Shape(1), 1, 0));

    requests.forEach(
        (words, request) ->
            assertThatThrownBy(request)
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words));
  }

  private static double[] elements(Map<String, PlainArray> weights, String suffix) {
    return weights.keySet().stream()
        .filter(name -> name.endsWith(suffix))
        .flatMapToDouble(name -> Arrays.stream(weights.get(name).toDoubles()))
        .toArray();
  }

  private static double deviation(double[] values) {
    return Math.sqrt(Arrays.stream(values).map(x -> x * x).average().orElseThrow());
  }

  private static void assertXavier(double[] values, int fanIn, int fanOut) {
    assertSpread(values, Math.sqrt(2.0 / (fanIn + fanOut)), Math.sqrt(6.0 / (fanIn + fanOut)));
  }

  private static void assertSpread(double[] values, double deviation, double bound) {
    DoubleSummaryStatistics summary = Arrays.stream(values).summaryStatistics();
    assertThat(deviation(values)).isCloseTo(deviation, within(0.03 * deviation));
    assertThat(summary.getAverage()).isCloseTo(0, within(0.05 * deviation));
    assertThat(summary.getMax()).isBetween(0.98 * bound, bound);
    assertThat(summary.getMin()).isBetween(-bound, -0.98 * bound);
  }
}
