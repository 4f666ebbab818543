package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Examples;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.Classifier;

/**
 * The support loss is ((a + b − 3)² + (a − 1)²) / 2, with its minimum at (1, 2) and the Hessian H =
 * [2 1; 1 1]. The start θ is (2, 4).
 */
class ClosedFormTest {
  private static final PlainArray X = PlainArray.of(new double[] {1, 1, 1, 0}, 2, 2);
  private static final PlainArray Y = PlainArray.of(new double[] {3, 1}, 2, 1);

  /** The query loss is (a + 2b)². */
  private static final Task TASK =
      Task.of(
          X, Y, PlainArray.of(new double[] {1, 2}, 1, 2), PlainArray.of(new double[] {0}, 1, 1));

  private record Plane() implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return new TreeMap<>(
          Map.of("a", PlainArray.of(new double[] {2}, 1), "b", PlainArray.of(new double[] {4}, 1)));
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return x.matMul(parameters.get("a").concat(parameters.get("b")).reshape(2, 1));
    }
  }

  private static double[] gradient(Bench bench) {
    return Examples.flat(bench.gradient(bench.algorithm().init(0)));
  }

  @Test
  void mamlDifferentiatesThroughItsStepAndFirstOrderMamlDoesNot() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 1, false, 0);

    // φ = θ − H (1, 2) / 4 = (1, 3.25), where the query gradient is 15 (1, 2).
    assertThat(gradient(Bench.of(new FirstOrderMaml(), new Plane(), inner, TASK)))
        .containsExactly(new double[] {15, 30}, within(1e-12));
    // I − H/4 = [2 −1; −1 3] / 4.
    assertThat(gradient(Bench.of(new ExactMaml(), new Plane(), inner, TASK)))
        .containsExactly(new double[] {0, 75 / 4.0}, within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 2, 3, 6})
  void implicitMamlIsPulledBackByTheRateTimesLambda(double lambda) {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 2, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(lambda, 1, 0), new Plane(), inner, TASK);

    // φ₁ = (1, 3.25), so φ₂ = φ₁ − (1.25, 1.25) / 4 + λ (1, 0.75) / 4. The output is a + 2b.
    assertThat(bench.tested(bench.algorithm().init(0)).get(2).outputs().toDoubles())
        .containsExactly(new double[] {7.5 - 3.75 / 4 + lambda * 2.5 / 4}, within(1e-12));
  }

  @Test
  void reptileMovesTowardsTheAdaptedWeights() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 2, false, 0);
    Bench bench = Bench.of(new Reptile(4), new Plane(), inner, Task.of(X, Y, X, Y));

    // θ − φ = (I − (I − H/4)²) (1, 2), where (I − H/4)² = [5 −5; −5 10] / 16.
    assertThat(gradient(bench)).containsExactly(new double[] {21 / 16.0, 17 / 16.0}, within(1e-12));
  }

  @Test
  void implicitMamlGivesTheGradientThroughTheMinimum() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 60, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(2, 5, 0), new Plane(), inner, TASK);

    // M = (I + H/2)⁻¹ = [6 −2; −2 8] / 11, so φ = (1, 2) + M (1, 2) = (13, 36) / 11.
    // The query gradient there is 170/11 · (1, 2), and M (1, 2) = (2, 14) / 11.
    assertThat(gradient(bench))
        .containsExactly(new double[] {340 / 121.0, 2380 / 121.0}, within(1e-9));
  }

  @Test
  void dampingChangesTheSystemButNotTheMinimum() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 60, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(2, 5, 1), new Plane(), inner, TASK);

    // (I + H/3)⁻¹ = [12 −3; −3 15] / 19, which takes (1, 2) to (6, 27) / 19.
    assertThat(gradient(bench))
        .containsExactly(new double[] {170 * 6 / 209.0, 170 * 27 / 209.0}, within(1e-9));
  }

  @Test
  void anAddedIdentityGivesTheAuthorsSystem() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 60, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(2, 5, 1, 1), new Plane(), inner, TASK);
    // (2I + H/3)⁻¹ = [21 −3; −3 24] / 55, which takes (1, 2) to (15, 45) / 55.
    assertThat(gradient(bench))
        .containsExactly(new double[] {170 * 15 / 605.0, 170 * 45 / 605.0}, within(1e-9));
  }

  @Test
  void implicitMamlCountsHowAParameterThatDoesNotAdaptMovesTheMinimum() {
    InnerSettings inner = new InnerSettings(Adaptation.of(0.2).except("b"), 60, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(2, 5, 0), new Plane(), inner, TASK);

    // φ = (2θ + 4 − b) / 4 = 1, and the query loss (φ + 2b)² has the slope 18.
    assertThat(gradient(bench))
        .containsExactly(new double[] {18 * 0.5, 18 * (2 - 0.25)}, within(1e-9));
  }

  @Test
  void prototypesAreTheMeansOfUnequalClasses() {
    Bench bench =
        Bench.of(
            new ProtoNet(), new Plane(), new InnerSettings(Adaptation.of(0), 0, false, 0), TASK);
    // The features are 2, 6 and 10, so the prototypes are 10 and 4; the query's is 8.
    PlainArray support = PlainArray.of(new double[] {1, 0, 1, 1, 1, 2}, 3, 2);
    PlainArray labels = PlainArray.of(new long[] {1, 1, 0}, 3);
    try (Classifier classifier =
        bench.with(bench.algorithm().init(0), s -> bench.algorithm().adapt(s, support, labels))) {
      for (int repeat = 0; repeat < 2; repeat++) {
        double[] logits = classifier.logits(PlainArray.of(new double[] {0, 2}, 1, 2)).get(0);
        assertThat(logits[0] - logits[1]).isCloseTo(-4 - -16, within(1e-12));
      }
    }
  }

  @Test
  void pretrainFitsALogisticRegressionOnFeaturesOfOneLength() {
    // The features 2 and −4 are centred and scaled to 4 and −4, so a step at the rate 1/4 gives w =
    // ±1/2.
    PlainArray x = PlainArray.of(new double[] {1, 0, 0, -1}, 2, 2);
    PlainArray labels = PlainArray.of(new long[] {0, 1}, 2);
    InnerSettings inner = new InnerSettings(Adaptation.of(0.25), 1, false, 0);
    Bench bench =
        Bench.of(new Pretrain(List.of(0, 1), 1), new Plane(), inner, Task.of(x, labels, x, labels));

    assertThat(bench.tested(bench.algorithm().init(0)).get(1).outputs().toDoubles())
        .containsExactly(new double[] {2, -2, -2, 2}, within(1e-12));
  }

  @Test
  void implicitMamlRefusesAPullThatOvershoots() {
    InnerSettings inner = new InnerSettings(Adaptation.of(10), 4, false, 0);
    Bench bench = Bench.of(new ImplicitMaml(2, 5, 0), new Plane(), inner, TASK);
    assertThatThrownBy(() -> gradient(bench)).hasMessageContainingAll("diverges", "--imaml-lambda");
  }
}
