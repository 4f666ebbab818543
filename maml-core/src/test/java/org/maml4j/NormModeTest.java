package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NormModeTest {
  private static double[] firstRow(NDArray logits) {
    return Arrays.copyOf(logits.toDoubleArray(), 3);
  }

  private static PlainArray firstExamples(PlainArray x, int count) {
    Shape shape = new Shape(count).addAll(x.shape().slice(1));
    return PlainArray.of(Arrays.copyOf(x.toDoubles(), (int) shape.size()), shape.getShape());
  }

  @ParameterizedTest
  @EnumSource
  void onlyTransductiveOutputsDependOnTheOtherQueries(Examples example) {
    Task task = example.task(1);
    try (Maml maml = Examples.exact(example.network(), Adaptation.of(0.3));
        Learner learner = maml.clone()) {
      Examples.adapt(learner, task);

      assertThat(firstRow(learner.forward(firstExamples(task.queryX(), 1), task.supportX())))
          .containsExactly(
              firstRow(learner.forward(task.queryX(), task.supportX())), within(1e-12));
      assertThat(firstRow(learner.forward(firstExamples(task.queryX(), 2)))[0])
          .isNotCloseTo(firstRow(learner.forward(task.queryX()))[0], within(1e-3));
    }
  }

  @ParameterizedTest
  @EnumSource
  void bothModesAgreeWhenTheQueriesAreTheSupportSet(Examples example) {
    PlainArray x = example.task(2).supportX();
    try (Maml maml = Examples.exact(example.network(), Adaptation.of(0.3));
        Learner learner = maml.clone()) {
      assertThat(learner.forward(x, x).toDoubleArray())
          .containsExactly(learner.forward(x).toDoubleArray(), within(1e-12));
    }
  }
}
