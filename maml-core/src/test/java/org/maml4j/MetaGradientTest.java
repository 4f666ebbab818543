package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;
import static org.maml4j.Losses.crossEntropy;
import static org.maml4j.Losses.meanSquaredError;

import ai.djl.ndarray.NDArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Sgd;

class MetaGradientTest {
  enum Loss {
    CROSS_ENTROPY,
    SMOOTHED,
    OWN;

    NDArray of(Learner learner, NDArray logits, PlainArray labels) {
      return switch (this) {
        case CROSS_ENTROPY -> crossEntropy(logits, labels);
        case SMOOTHED -> crossEntropy(logits, labels, 0.2);
        case OWN ->
            logits
                .tanh()
                .sub(learner.tensor(labels).expandDims(1))
                .square()
                .mean()
                .add(learner.parameters().get("head.weight").square().sum().mul(0.1));
      };
    }
  }

  record Problem(Task task, Loss loss, int steps, boolean inductive) {
    NDArray queryLoss(Learner learner) {
      for (int step = 0; step < steps; step++) {
        learner.adapt(loss.of(learner, learner.forward(task.supportX()), task.supportY()));
      }
      NDArray logits =
          inductive
              ? learner.forward(task.queryX(), task.supportX())
              : learner.forward(task.queryX());
      return loss.of(learner, logits, task.queryY());
    }

    double valueAt(Maml maml, Map<String, PlainArray> weights) {
      maml.load(weights);
      try (Learner learner = maml.clone()) {
        return queryLoss(learner).getDouble();
      }
    }
  }

  @Provide
  Arbitrary<Adaptation> adaptations() {
    return Arbitraries.of(
        Adaptation.of(0.3),
        Adaptation.of(0.3).only("head.*"),
        Adaptation.of(0.3).except("*.norm.*"),
        Adaptation.of(Sgd.of(0.1).withMomentum(0.5).withWeightDecay(0.1)),
        Adaptation.of(Adam.of(0.05).withEpsilon(0.01)));
  }

  @Property(tries = 80, seed = "1", shrinking = ShrinkingMode.OFF)
  void finiteDifferencesAgreeWithTheMetaGradient(
      @ForAll Examples example,
      @ForAll Loss loss,
      @ForAll("adaptations") Adaptation adaptation,
      @ForAll @IntRange(max = 3) int steps,
      @ForAll boolean inductive,
      @ForAll long seed) {
    Problem problem = new Problem(example.task(seed), loss, steps, inductive);
    Map<String, PlainArray> start = example.network().init(seed);
    SplittableRandom random = new SplittableRandom(~seed);
    Map<String, PlainArray> direction = new LinkedHashMap<>();
    start.forEach((name, value) -> direction.put(name, Examples.uniform(value.shape(), random)));

    try (Maml maml = Examples.exact(example.network(), adaptation)) {
      double h = 1e-7;
      double ahead = problem.valueAt(maml, moved(start, direction, h));
      double behind = problem.valueAt(maml, moved(start, direction, -h));
      double slope = (ahead - behind) / (2 * h);
      maml.load(start);
      try (Learner learner = maml.clone()) {
        double[] gradient = flat(learner.metaGradient(problem.queryLoss(learner)).toPlain());
        double[] along = flat(direction);
        double product =
            IntStream.range(0, along.length).mapToDouble(i -> gradient[i] * along[i]).sum();
        assertThat(product).isCloseTo(slope, within(1e-6 * (1 + Math.abs(slope))));
      }
    }
  }

  private static Map<String, PlainArray> moved(
      Map<String, PlainArray> start, Map<String, PlainArray> direction, double distance) {
    Map<String, PlainArray> moved = new LinkedHashMap<>();
    start.forEach(
        (name, value) -> {
          double[] elements = value.toDoubles();
          double[] along = direction.get(name).toDoubles();
          Arrays.setAll(elements, i -> elements[i] + distance * along[i]);
          moved.put(name, PlainArray.of(elements, value.shape().getShape()));
        });
    return moved;
  }

  // The support loss is Σ (x w)² / 2, so each step multiplies w by c = 1 − α x². The query loss is
  // Σ w² / 2, whose gradient after k steps is cᵏ w to first order, and c²ᵏ w to second.
  @ParameterizedTest
  @CsvSource({"true, 1, 2", "true, 3, 6", "false, 1, 1", "false, 3, 3"})
  void onAQuadraticSecondOrderShrinksTheGradientTwiceAndFirstOrderOnce(
      boolean secondOrder, int steps, int power) {
    Network network = new Product(new double[] {3}, new double[] {-2});
    Adaptation adaptation = secondOrder ? Adaptation.of(0.125) : Adaptation.of(0.125).firstOrder();
    PlainArray zeros = PlainArray.of(new double[2], 1, 2);
    try (Maml maml = Examples.exact(network, adaptation);
        Learner learner = maml.clone()) {
      for (int step = 0; step < steps; step++) {
        learner.adapt(
            meanSquaredError(learner.forward(PlainArray.of(new double[] {1, 2}, 1, 2)), zeros));
      }
      NDArray loss =
          meanSquaredError(learner.forward(PlainArray.of(new double[] {1, 1}, 1, 2)), zeros);

      assertThat(flat(learner.metaGradient(loss).toPlain()))
          .containsExactly(
              new double[] {3 * Math.pow(0.875, power), -2 * Math.pow(0.5, power)}, within(1e-14));
    }
  }

  @Test
  void anInnerAdamStepOnAZeroGradientHasAFiniteMetaGradient() {
    Network network = new Product(new double[] {3}, new double[] {-2});
    try (Maml maml = Examples.exact(network, Adaptation.of(Adam.of(0.1)));
        Learner learner = maml.clone()) {
      learner.adapt(learner.forward(PlainArray.of(new double[] {1, 0}, 1, 2)).square().sum());
      Parameters gradient = learner.metaGradient(learner.parameters().get("b").square().sum());

      assertThat(flat(gradient.toPlain())).containsExactly(0, -4);
    }
  }
}
