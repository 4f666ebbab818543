package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.exact;
import static org.maml4j.Examples.flat;

import ai.djl.ndarray.NDArray;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.optim.Sgd;

/** Losses that are summed, old or used twice, on (a + b − target)² from a = 1 and b = 0. */
class LossOriginTest {
  private static final Network NETWORK = new Product(new double[] {1}, new double[] {0});
  private static final Adaptation STEP = Adaptation.of(0.1);

  private static NDArray error(Learner learner, int target) {
    return learner.forward(PlainArray.of(new double[] {1, 1}, 1, 2)).sum().sub(target).square();
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }

  /** A step leaves 0.6 of the distance d, so the gradient of (0.6 d)² is 0.72 d. */
  @Test
  void theSummedLossOfSeveralClonesHasTheSumOfTheirGradients() {
    try (Maml maml = exact(NETWORK, STEP);
        MetaOptimizer outer = MetaOptimizer.of(maml, Sgd.of(1))) {
      for (double expected : new double[] {0.72 * (-1 - 3), 0.72 * (4.76 + 2.76)}) {
        try (Learner first = maml.clone()) {
          first.adapt(error(first, 2));
          NDArray total = error(first, 2);
          try (Learner second = maml.clone()) {
            second.adapt(error(second, 4));
            total = total.add(error(second, 4));
          }
          Parameters gradient = first.metaGradient(total);

          assertThat(flat(gradient.toPlain()))
              .containsExactly(new double[] {expected, expected}, within(1e-12));
          outer.add(gradient);
          outer.step();
        }
      }
    }
  }

  @Test
  void learnersOfTheSameParametersCanSumTheirLossesToo() {
    try (Maml maml = exact(NETWORK, STEP);
        Learner source = maml.clone()) {
      Parameters start = source.parameters();
      try (Learner first = Learner.of(NETWORK, start, STEP, Context.testing());
          Learner second = Learner.of(NETWORK, start, STEP, Context.testing())) {
        NDArray total = error(first, 2).add(error(second, 4));

        assertThat(flat(second.metaGradient(total).toPlain())).containsExactly(-8, -8);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"true, *", "true, a", "false, *", "false, a"})
  void anOldLossIsRefusedEvenWhereUnusedWeightsAreAllowed(boolean secondOrder, String adapted) {
    Adaptation lenient = STEP.only(adapted).allowUnused();
    try (Maml maml = exact(NETWORK, secondOrder ? lenient : lenient.firstOrder());
        Learner learner = maml.clone()) {
      NDArray loss = error(learner, 3);
      learner.adapt(loss);

      assertRefused(() -> learner.adapt(loss), "again");
      assertRefused(() -> learner.adapt(loss, (name, weight, gradient) -> weight), "again");
      assertRefused(() -> learner.gradient(loss), "again");
      assertThat(learner.steps()).isEqualTo(1);
    }
  }

  @Test
  void anotherLearnersLossIsRefusedButOneOfRestingWeightsIsAllowed() {
    try (Maml maml = exact(NETWORK, STEP.only("a").allowUnused());
        Maml second = exact(NETWORK, STEP);
        Learner learner = maml.clone();
        Learner sibling = maml.clone();
        Learner stranger = second.clone()) {
      assertRefused(() -> learner.adapt(error(sibling, 3)), "another learner");
      assertRefused(() -> learner.adapt(error(stranger, 3)), "another learner");

      learner.adapt(learner.parameters().get("b").sum());
      assertThat(flat(learner.parameters().toPlain())).containsExactly(1, 0);
    }
  }

  @Test
  void aFirstOrderSupportLossJoinsTheOuterLossInTheWayThatTheRefusalNames() {
    try (Maml maml = exact(NETWORK, STEP.firstOrder());
        Learner freeing = maml.clone();
        Learner keeping = maml.clone()) {
      NDArray freed = error(freeing, 3);
      freeing.adapt(freed);
      NDArray kept = error(keeping, 3);
      keeping.descend(keeping.gradient(kept));

      assertRefused(
          () -> freeing.metaGradient(error(freeing, 3).add(freed)), "first-order", "descend");
      assertThat(flat(keeping.metaGradient(error(keeping, 3).add(kept)).toPlain()))
          .containsExactly(new double[] {-4 - 2.4, -4 - 2.4}, within(1e-12));
    }
  }

  @Test
  void aClosedLearnersTensorIsCalledSo() {
    try (Maml maml = exact(NETWORK, STEP);
        MetaOptimizer outer = MetaOptimizer.of(maml, Sgd.of(1));
        Learner learner = maml.clone()) {
      Learner closed = maml.clone();
      NDArray loss = error(closed, 3);
      Parameters gradient = closed.metaGradient(loss);
      closed.close();

      assertThat(
              List.<ThrowingCallable>of(
                  () -> learner.adapt(loss),
                  () -> learner.metaGradient(loss),
                  () -> learner.forward(loss),
                  () -> learner.descend(gradient),
                  () -> learner.with(NETWORK, gradient, STEP),
                  () -> Losses.meanSquaredError(loss, PlainArray.of(new double[1], 1)),
                  () -> outer.add(gradient),
                  gradient::toPlain))
          .allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining("closed learner"));
    }
  }

  @Test
  void anOptimizerTakesAnotherModelsGradientOnlyWhenToldTo() {
    try (Maml maml = Maml.of(NETWORK, 0.1);
        Maml twin = exact(NETWORK, STEP);
        MetaOptimizer outer = MetaOptimizer.of(maml, Sgd.of(0.25));
        Learner learner = twin.clone()) {
      Parameters gradient = learner.metaGradient(error(learner, 3));
      Parameters meant = Parameters.of(gradient.names(), gradient.tensors());

      assertRefused(() -> outer.add(gradient), "another Maml");
      assertRefused(
          () -> outer.add(meant.map((name, g) -> g.reshape(1, 1))), "(1, 1) instead of (1)");
      assertRefused(
          () -> outer.add(meant.with(Parameters.of(List.of("c"), List.of(meant.get("a"))))),
          "c is unknown");
      assertRefused(() -> meant.select(List.of("a", "a", "b")), "\"a\" is given twice");

      outer.add(meant);
      outer.step();
      assertThat(maml.weights().get("a")).isEqualTo(PlainArray.of(new float[] {2}, 1));
    }
  }
}
