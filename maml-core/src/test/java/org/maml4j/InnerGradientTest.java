package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;

import ai.djl.ndarray.NDArray;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.optim.Adam;

/** {@code gradient}, {@code descend} and {@code with} on the loss a²b, from a = 2 and b = 3. */
class InnerGradientTest {
  private static final Network NETWORK = new Product(new double[] {2}, new double[] {3});
  private static final Parameters NONE = Parameters.of(Map.of());
  private static final Adaptation EXACT = Adaptation.of(0.25);

  private static NDArray loss(Learner learner) {
    return learner.parameters().get("a").square().mul(learner.parameters().get("b")).sum();
  }

  private static void assertIs(Parameters actual, double... expected) {
    assertThat(flat(actual.toPlain())).containsExactly(expected, within(1e-7));
  }

  @Test
  void aGradientCanBeDifferentiatedAgain() {
    try (Maml maml = Examples.exact(NETWORK, EXACT);
        Learner learner = maml.clone()) {
      Parameters gradient = learner.gradient(loss(learner));

      assertIs(gradient, 12, 4); // (2ab, a²)
      assertIs(learner.gradient(gradient.get("a")), 6, 4); // (2b, 2a)
      assertIs(learner.metaGradient(gradient.get("b")), 4, 0);
    }
  }

  @Test
  void inFirstOrderItIsAConstantAndTheLossCanBeUsedAgain() {
    try (Maml maml = Examples.exact(NETWORK, EXACT.firstOrder());
        Learner learner = maml.clone()) {
      NDArray loss = loss(learner);
      NDArray slope = learner.gradient(loss).get("a");

      assertIs(learner.metaGradient(loss.add(slope)), 12, 4);
    }
  }

  @Test
  void anUnusedParameterIsLeftOutAndStaysWhereItIs() {
    try (Maml maml = Examples.exact(NETWORK, EXACT.allowUnused());
        Learner learner = maml.clone()) {
      Parameters gradient = learner.gradient(learner.parameters().get("a").square());
      learner.descend(gradient);

      assertThat(gradient.names()).containsExactly("a");
      assertIs(learner.parameters(), 1, 3);
      assertThat(learner.steps()).isOne();
    }
  }

  @Test
  void manyFirstOrderStepsKeepTheHistoryOfAStartAndOfAGradient() {
    try (Maml maml = Examples.exact(NETWORK, EXACT.firstOrder().only("a"));
        Learner learner = maml.clone();
        Learner pushed = maml.clone()) {
      NDArray square = learner.parameters().get("b").square();
      Learner computed =
          learner.with(NETWORK, Parameters.of(Map.of("a", square)), EXACT.firstOrder().only("a"));
      pushed.descend(Parameters.of(Map.of("a", pushed.parameters().get("b"))));
      for (int step = 0; step < 40; step++) {
        computed.adapt(computed.parameters().get("a"));
        pushed.adapt(pushed.parameters().get("a"));
      }

      assertIs(computed.metaGradient(computed.parameters().get("a")), 0, 6);
      assertIs(pushed.metaGradient(pushed.parameters().get("a")), 1, -0.25);
    }
  }

  @Test
  void anotherAdaptationStartsItsOptimizerAfresh() {
    try (Maml maml = Examples.exact(NETWORK, EXACT);
        Learner learner = maml.clone()) {
      learner.adapt(loss(learner)); // to (−1, 2)
      try (Learner adam = learner.with(NETWORK, NONE, Adaptation.of(Adam.of(0.5))).clone()) {
        adam.adapt(loss(adam));

        // Adam's first step is its rate, against the sign of the gradient (−4, 1).
        assertIs(adam.parameters(), -0.5, 1.5);
        assertThat(adam.steps()).isEqualTo(2);
      }
    }
  }

  @Test
  void whatIsFrozenStaysSoUnderAnotherNetwork() {
    try (Maml maml = Examples.exact(NETWORK.freeze("b"), EXACT);
        Learner learner = maml.clone()) {
      Learner other = learner.with(NETWORK, NONE, EXACT).with(NETWORK, NONE, EXACT);
      other.adapt(loss(other));

      assertIs(other.parameters(), -1, 3);
    }
  }

  @Test
  void aLearnerIsClosedWithTheOneThatItCameFrom() {
    try (Maml maml = Examples.exact(NETWORK, EXACT)) {
      Learner other;
      try (Learner learner = maml.clone()) {
        learner.with(NETWORK, NONE, EXACT).close();
        other = learner.with(NETWORK, NONE, EXACT);
      }

      assertThatThrownBy(other::parameters).hasMessageContaining("closed");
    }
  }

  @Test
  void aGradientOfAnotherNameOrShapeIsRefused() {
    try (Maml maml = Examples.exact(NETWORK, EXACT.only("a"));
        Learner learner = maml.clone()) {
      NDArray two = learner.tensor(PlainArray.of(new double[] {1, 2}, 2));

      assertThatThrownBy(() -> learner.descend(learner.parameters()))
          .isInstanceOf(InputException.class)
          .hasMessage("The gradient has b, which does not adapt. Give only some of: a.");
      assertThatThrownBy(() -> learner.descend(Parameters.of(Map.of("a", two))))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("a has the shape (1) but its gradient (2)");
    }
  }
}
