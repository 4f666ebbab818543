package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.Losses.crossEntropy;
import static org.maml4j.Losses.meanSquaredError;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Sgd;

class BadInputTest {
  private final Network network = Examples.DENSE.network();
  private final Task task = Examples.DENSE.task(0);
  private final Maml maml = Maml.of(network, 0.5);
  private final Learner learner = maml.clone();

  @AfterEach
  void close() {
    learner.close();
    maml.close();
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }

  @Test
  void aLossMustBeOneNumberThatDependsOnTheWeights() {
    assertRefused(() -> learner.adapt(learner.forward(task.supportX())), "(6, 3)", "mean");
    assertRefused(() -> learner.metaGradient(learner.forward(task.queryX())), "(3, 3)", "mean");
    assertRefused(() -> learner.adapt(learner.tensor(task.supportX()).sum()), "does not depend");
  }

  @Test
  void aLossOfAnotherLearnerIsRefused() {
    try (Maml second = Maml.of(network, 0.5);
        Learner other = second.clone()) {
      NDArray loss = crossEntropy(other.forward(task.queryX()), task.queryY());

      assertRefused(() -> learner.adapt(loss), "does not depend");
      assertRefused(() -> learner.metaGradient(loss), "does not depend");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {3, -1, -100})
  void aLabelOutsideTheWaysIsNamed(long label) {
    PlainArray labels = PlainArray.of(new long[] {0, label, 1}, 3);

    assertRefused(
        () -> crossEntropy(learner.forward(task.queryX()), labels), "label " + label, "3 outputs");
  }

  @Test
  void targetsAreNeverBroadcast() {
    NDArray outputs = learner.forward(task.queryX());

    assertRefused(() -> crossEntropy(outputs, task.supportY()), "(3, 3)", "(6)");
    assertRefused(
        () -> meanSquaredError(outputs, PlainArray.of(new float[3], 3, 1)), "(3, 3)", "(3, 1)");
    assertRefused(
        () -> Task.of(task.supportX(), task.queryY(), task.queryX(), task.queryY()),
        "support",
        "(6, 5)",
        "(3)");
  }

  @Test
  void anInputOfTheWrongShapeIsToldTheRightOne() {
    PlainArray narrow = PlainArray.of(new float[8], 2, 4);

    assertRefused(() -> learner.forward(narrow), "(5)", "(2, 4)");
    assertRefused(() -> learner.forward(PlainArray.of(new float[0], 0, 5)), "one or more");
    assertRefused(() -> learner.forward(narrow, task.supportX()), "(2, 4)", "(6, 5)");
  }

  @Test
  void anInductivePassNeedsASupportSet() {
    assertRefused(
        () -> learner.forward(task.queryX(), PlainArray.of(new float[0], 0, 5)), "support set");
  }

  @Test
  void integersAreRefusedByANetworkOfRealNumbers() {
    assertRefused(() -> learner.forward(PlainArray.of(new long[10], 2, 5)), "int64");
  }

  @Test
  void whatIsClosedSaysSo() {
    NDArray loss = learner.forward(task.queryX()).sum();
    MetaOptimizer outer = MetaOptimizer.of(maml, Sgd.of(0.1));
    outer.close();
    Parameters gradient = learner.metaGradient(loss);
    close();

    List<ThrowingCallable> calls =
        List.of(
            () -> learner.forward(task.queryX()),
            () -> learner.adapt(loss),
            () -> learner.metaGradient(loss),
            learner::parameters,
            learner::clone,
            maml::clone,
            maml::weights,
            () -> maml.load(network.init(1)),
            () -> outer.add(gradient));
    assertThat(calls)
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("is closed"));
  }

  @Test
  void aPatternThatMatchesNothingListsTheParameters() {
    assertRefused(() -> network.freeze("frist.*"), "\"frist.*\"", "first.weight");
    assertRefused(
        () -> Examples.exact(network, Adaptation.of(1).only("head")), "\"head\"", "head.bias");
    assertRefused(
        () -> Examples.exact(network, Adaptation.of(1).except("hea..bias")), "\"hea..bias\"");
    assertRefused(() -> Maml.of(network.freeze("*"), 0.5), "frozen");
  }

  @Test
  void loadingNamesEveryTensorThatDoesNotFitAndChangesNothing() {
    Map<String, PlainArray> before = maml.weights();
    Map<String, PlainArray> values = new LinkedHashMap<>(network.init(1));
    values.put("extra", values.remove("first.bias"));
    values.put("head.bias", PlainArray.of(new float[4], 4));

    assertRefused(
        () -> maml.load(values),
        "first.bias is missing",
        "extra is unknown",
        "head.bias has the shape (4) instead of (3)");
    assertThat(maml.weights()).isEqualTo(before);
  }

  @Test
  void settingsOutOfRangeAreNamed() {
    assertRefused(() -> Adaptation.of(-0.1), "learning rate", "-0.1");
    assertRefused(() -> Adam.of(Double.NaN), "learning rate", "NaN");
    assertRefused(() -> Adam.of(0.1).withBetas(0.9, 1), "second beta");
    assertRefused(() -> Sgd.of(0.1).withMomentum(1), "Momentum");
    assertRefused(
        () -> Maml.builder(network, Adaptation.of(1)).precision(DataType.INT8).build(), "int8");
  }
}
