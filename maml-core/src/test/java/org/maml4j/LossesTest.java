package org.maml4j;

import static org.maml4j.Examples.flat;
import static org.maml4j.Losses.crossEntropy;

import ai.djl.ndarray.NDArray;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LossesTest {
  @ParameterizedTest
  @CsvSource({"cross-entropy, 0", "cross-entropy-smoothed, 0.1"})
  void crossEntropyAndItsGradientMatchPyTorch(String name, double smoothing) {
    Network logits = new Product(new double[] {0.5, -1, 2}, new double[] {0, 30, -0.25});
    try (Maml maml = Examples.exact(logits, Adaptation.of(0));
        Learner learner = maml.clone()) {
      NDArray rows = learner.parameters().get("a").stack(learner.parameters().get("b"));
      NDArray loss = crossEntropy(rows, PlainArray.of(new long[] {2, 0}, 2), smoothing);
      double[] gradient = flat(learner.metaGradient(loss).toPlain());

      PyTorchValues.assertMatches(
          name,
          DoubleStream.concat(DoubleStream.of(loss.getDouble()), Arrays.stream(gradient))
              .toArray());
    }
  }
}
