package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.Losses.crossEntropy;
import static org.maml4j.Losses.meanSquaredError;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TensorRoleTest {
  private final Task task = Examples.DENSE.task(0);
  private final Maml maml = Maml.of(Examples.DENSE.network(), 0.5);
  private final Learner learner = maml.clone();

  @AfterEach
  void close() {
    learner.close();
    maml.close();
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }

  private static PlainArray filled(double value, long... shape) {
    return PlainArray.filled(value, new Shape(shape));
  }

  @Test
  void targetsMayBeFlattenedButNotHaveTheirAxesSwapped() {
    NDArray outputs = learner.tensor(filled(1, 4, 2, 3));

    assertRefused(() -> meanSquaredError(outputs, filled(3, 4, 3, 2)), "(4, 2, 3)", "(4, 3, 2)");
    assertThat(meanSquaredError(outputs, filled(3, 4, 6)).getFloat()).isEqualTo(4);
    assertThat(meanSquaredError(outputs, filled(3, 4, 2, 1, 3)).getFloat()).isEqualTo(4);
    assertThat(meanSquaredError(learner.tensor(filled(1, 4, 1)), filled(3, 4)).getFloat())
        .isEqualTo(4);
  }

  @Test
  void labelsAndOutputsCannotStandInForEachOther() {
    NDArray logits = learner.forward(task.queryX());

    assertRefused(() -> meanSquaredError(logits.argMax(1), task.queryY()), "int64", "forward()");
    assertRefused(
        () -> crossEntropy(learner.tensor(task.queryY()), task.queryY()), "[example, way]");
    assertRefused(() -> crossEntropy(logits, filled(0, 3)), "int64 labels");
    assertRefused(() -> crossEntropy(logits, filled(1 / 3.0, 3, 3)), "int64 labels");
    assertRefused(() -> meanSquaredError(logits, filled(0, 3)), "int64 labels");
    assertRefused(() -> meanSquaredError(logits.sum(), filled(0, 1)), "one target for each");
  }

  @Test
  void noExamplesHaveNoMeanLoss() {
    NDArray none = learner.tensor(filled(0, 0, 3));

    assertRefused(() -> crossEntropy(none, PlainArray.of(new long[0], 0)), "one or more");
    assertRefused(() -> meanSquaredError(none, filled(0, 0, 3)), "one or more");
    assertRefused(() -> learner.forward(filled(0, 0, 5), task.supportX()), "one or more");
  }

  @Test
  void theHeadTakesFeaturesAndNotInputs() {
    assertRefused(() -> learner.head(learner.tensor(task.queryX())), "head", "4 features");
  }

  @Test
  void aDenseNormRefusesASingleExampleAsPyTorchDoes() {
    PlainArray one = task.queryX().rows(0);

    assertRefused(() -> learner.forward(one), "first.norm", "forward(queryX, supportX)");
    assertRefused(() -> learner.forward(task.queryX(), one), "first.norm", "two or more");
  }
}
