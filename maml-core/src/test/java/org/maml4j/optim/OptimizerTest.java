package org.maml4j.optim;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.Examples.flat;
import static org.maml4j.Losses.meanSquaredError;

import ai.djl.ndarray.NDArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.DivergedException;
import org.maml4j.Examples;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.PyTorchValues;
import org.maml4j.Task;

class OptimizerTest {
  static Stream<Arguments> optimizers() {
    return Stream.of(
        Arguments.of("sgd", Sgd.of(0.1)),
        Arguments.of("sgd-momentum", Sgd.of(0.1).withMomentum(0.9)),
        Arguments.of("sgd-decay", Sgd.of(0.1).withWeightDecay(0.2)),
        Arguments.of("sgd-momentum-decay", Sgd.of(0.1).withMomentum(0.9).withWeightDecay(0.2)),
        Arguments.of("adam", Adam.of(0.1)),
        Arguments.of(
            "adam-tuned", Adam.of(0.1).withBetas(0, 0.9).withEpsilon(0.01).withWeightDecay(0.2)),
        Arguments.of("adamw", Adam.of(0.1).withDecoupledWeightDecay(0.2)));
  }

  private static NDArray loss(Learner learner, int step) {
    Task task = PyTorchValues.task(step);
    return meanSquaredError(learner.forward(task.queryX()), task.queryY());
  }

  private static void add(Maml maml, MetaOptimizer outer, int step, double factor) {
    try (Learner learner = maml.clone()) {
      outer.add(learner.metaGradient(loss(learner, step).mul(factor)));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("optimizers")
  void outerStepsOnTheMeanGradientMatchPyTorch(String name, Optimizer optimizer) {
    try (Maml maml = Examples.exact(PyTorchValues.network(), Adaptation.of(0));
        MetaOptimizer outer = MetaOptimizer.of(maml, optimizer)) {
      for (int step = 0; step < PyTorchValues.STEPS; step++) {
        add(maml, outer, step, 0.5);
        add(maml, outer, step, 1.5);
        outer.step();
      }

      PyTorchValues.assertMatches(name, flat(maml.weights()));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("optimizers")
  void innerStepsMatchPyTorch(String name, Optimizer optimizer) {
    try (Maml maml = Examples.exact(PyTorchValues.network(), Adaptation.of(optimizer));
        Learner learner = maml.clone()) {
      for (int step = 0; step < PyTorchValues.STEPS; step++) {
        learner.adapt(loss(learner, step));
      }

      PyTorchValues.assertMatches(name, flat(learner.parameters().toPlain()));
    }
  }

  @Test
  void aStepOnAGradientThatIsNotFiniteIsRefusedAndLeavesNoTrace() {
    try (Maml maml = Examples.exact(PyTorchValues.network(), Adaptation.of(0));
        MetaOptimizer outer = MetaOptimizer.of(maml, Adam.of(7))) {
      for (int step = 0; step < PyTorchValues.STEPS; step++) {
        add(maml, outer, step, Double.NaN);
        assertThatThrownBy(outer::step)
            .isInstanceOf(DivergedException.class)
            .hasMessageContaining("iteration " + (step + 1) + ",");
        add(maml, outer, step, 1);
        outer.step(0.1);
      }

      PyTorchValues.assertMatches("adam", flat(maml.weights()));
    }
  }
}
