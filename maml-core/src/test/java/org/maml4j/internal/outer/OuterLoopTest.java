package org.maml4j.internal.outer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.Adaptation;
import org.maml4j.DivergedException;
import org.maml4j.Examples;
import org.maml4j.InputException;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.PyTorchValues;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

class OuterLoopTest {
  private static final InnerSettings TWO_STEPS = new InnerSettings(Adaptation.of(0.3), 2, false, 0);
  private static final InnerSettings NO_STEPS = new InnerSettings(Adaptation.of(0), 0, false, 0);
  private static final Examples DENSE = Examples.DENSE;

  private static OuterLoop open(
      Network network, InnerSettings inner, Optimizer optimizer, DataType precision, int workers) {
    return new OuterLoop(
        new TorchComputation(
            InnerLoop.autograd(network).under(inner),
            optimizer,
            new Hardware(Device.cpu(), precision, workers)),
        new Plan(2, 1),
        42);
  }

  private static OuterLoop open(Examples example, int workers) {
    return open(example.network(), TWO_STEPS, Adam.of(0.01), DataType.FLOAT32, workers);
  }

  private static void train(OuterLoop loop, Examples example, int from, int to) {
    for (int iteration = from; iteration < to; iteration++) {
      loop.step(iteration, example::task, 7, 0.01, Clipping.NONE);
    }
  }

  private static void assertSameState(OuterLoop actual, OuterLoop expected) {
    assertThat(actual.weights()).isEqualTo(expected.weights());
    assertThat(actual.optimizerState()).isNotEmpty().isEqualTo(expected.optimizerState());
  }

  @ParameterizedTest
  @CsvSource({"DENSE, 2", "DENSE, 5", "CONVOLUTIONAL, 2"})
  void theNumberOfWorkersChangesNoBit(Examples example, int workers) {
    try (OuterLoop one = open(example, 1);
        OuterLoop several = open(example, workers)) {
      Map<String, PlainArray> start = one.weights();
      train(one, example, 0, 4);
      train(several, example, 0, 4);

      assertSameState(several, one);
      assertThat(one.weights()).isNotEqualTo(start);
      assertThat(several.evaluate(example::task, 5, true))
          .isEqualTo(one.evaluate(example::task, 5, true));
    }
  }

  @Test
  void aMetaBatchThatTheMicroBatchDoesNotDivideLosesNoTask() {
    try (OuterLoop loop = open(DENSE.network(), TWO_STEPS, Sgd.of(1), DataType.FLOAT64, 2);
        Maml maml = Examples.exact(DENSE.network(), TWO_STEPS.adaptation())) {
      double[] expected = flat(maml.weights());
      for (int number = 15; number < 20; number++) {
        double[] gradient = flat(Examples.metaGradient(maml, DENSE.task(number), 2));
        Arrays.setAll(expected, i -> expected[i] - gradient[i] / 5);
      }
      List<Double> losses =
          loop.evaluate(number -> DENSE.task(15 + number), 5, false).stream()
              .map(task -> task.get(0).loss())
              .toList();

      List<Outcome> outcomes = loop.step(3, DENSE::task, 5, 1, Clipping.NONE).outcomes();

      assertThat(flat(loop.weights())).containsExactly(expected, within(1e-12));
      assertThat(outcomes.stream().mapToDouble(Outcome::loss).toArray())
          .hasSize(5)
          .containsExactly(
              losses.stream().mapToDouble(Double::doubleValue).toArray(), within(1e-12));
    }
  }

  @Test
  void restoredStateContinuesToTheSameBits() {
    try (OuterLoop unbroken = open(DENSE, 2);
        OuterLoop resumed = open(DENSE, 1)) {
      train(unbroken, DENSE, 0, 3);
      resumed.loadWeights(new TreeMap<>(unbroken.weights()));
      resumed.loadOptimizerState(new TreeMap<>(unbroken.optimizerState()));
      train(unbroken, DENSE, 3, 6);
      train(resumed, DENSE, 3, 6);

      assertSameState(resumed, unbroken);
    }
  }

  @Test
  void anotherOptimizersStateIsRefused() {
    try (OuterLoop loop = open(DENSE, 1)) {
      assertThatThrownBy(() -> loop.loadOptimizerState(Map.of()))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("exp_avg_sq/head.bias is missing");
    }
  }

  @Test
  void evaluationChangesNoBitOfTraining() {
    try (OuterLoop plain = open(DENSE, 2);
        OuterLoop evaluated = open(DENSE, 2)) {
      train(plain, DENSE, 0, 4);
      train(evaluated, DENSE, 0, 2);
      List<List<Outcome>> curves = evaluated.evaluate(DENSE::task, 3, true);
      List<List<Outcome>> ends = evaluated.evaluate(DENSE::task, 3, false);
      train(evaluated, DENSE, 2, 4);

      assertSameState(evaluated, plain);
      assertThat(curves).hasSize(3).allSatisfy(curve -> assertThat(curve).hasSize(3));
      assertThat(ends).isEqualTo(curves.stream().map(curve -> curve.subList(2, 3)).toList());
    }
  }

  @Test
  void frozenParametersKeepTheirBitsAndHaveNoOptimizerState() {
    Optimizer decaying = Adam.of(0.01).withDecoupledWeightDecay(0.5);
    try (OuterLoop loop =
        open(DENSE.network().freeze("first.*"), TWO_STEPS, decaying, DataType.FLOAT32, 2)) {
      Map<String, PlainArray> before = loop.weights();
      train(loop, DENSE, 0, 2);

      assertThat(loop.weights())
          .containsEntry("first.weight", before.get("first.weight"))
          .containsEntry("first.norm.weight", before.get("first.norm.weight"))
          .doesNotContainEntry("second.weight", before.get("second.weight"));
      assertThat(loop.optimizerState().keySet())
          .isNotEmpty()
          .noneMatch(name -> name.contains("first"));
    }
  }

  @ParameterizedTest
  @CsvSource({"sgd, 0, 0", "clip-value, 0.5, 0", "clip-norm, 0, 0.8", "clip-both, 0.5, 0.8"})
  void clippingTheMeanGradientMatchesPyTorch(String name, double value, double norm) {
    try (OuterLoop loop =
        open(PyTorchValues.network(), NO_STEPS, Sgd.of(0.1), DataType.FLOAT64, 2)) {
      for (int step = 0; step < PyTorchValues.STEPS; step++) {
        loop.step(
            step, number -> PyTorchValues.task(number / 3), 3, 0.1, new Clipping(value, norm));
      }

      PyTorchValues.assertMatches(name, flat(loop.weights()));
    }
  }

  // The fourth weight is 0, so a huge fourth input leaves the loss finite but not its gradient.
  @ParameterizedTest
  @CsvSource({"NaN, 0, loss", "0, 1e30, loss", "1e38, 1e3, meta-gradient"})
  void whatIsNotFiniteEndsTheStepWithItsIterationAndChangesNothing(
      float input, float target, String what) {
    PlainArray x = PlainArray.of(new float[] {1, 1, 1, input, 1}, 1, 5);
    PlainArray y = PlainArray.of(new float[] {0, 0, 0, target, 0}, 1, 5);
    LongFunction<Task> tasks = n -> n == 32 ? Task.of(x, y, x, y) : PyTorchValues.task(n);
    try (OuterLoop loop =
            open(PyTorchValues.network(), NO_STEPS, Adam.of(0.1), DataType.FLOAT32, 2);
        OuterLoop untouched =
            open(PyTorchValues.network(), NO_STEPS, Adam.of(0.1), DataType.FLOAT32, 2)) {
      assertThatThrownBy(() -> loop.step(6, tasks, 5, 0.1, new Clipping(1, 1)))
          .isInstanceOf(DivergedException.class)
          .hasMessageContainingAll("The " + what, "iteration 7", "Lower");

      assertSameState(loop, untouched);
    }
  }

  @Test
  void aWorkersFailureReachesTheCallerAndTrainingCanGoOn() {
    InputException failure = new InputException("This task cannot be read.");
    LongFunction<Task> broken =
        number -> {
          if (number == 3) {
            throw failure;
          }
          return DENSE.task(number);
        };
    try (OuterLoop loop = open(DENSE, 2);
        OuterLoop unbroken = open(DENSE, 2)) {
      assertThatThrownBy(() -> loop.step(0, broken, 7, 0.01, Clipping.NONE)).isSameAs(failure);
      train(loop, DENSE, 0, 1);
      train(unbroken, DENSE, 0, 1);

      assertSameState(loop, unbroken);
    }
  }

  @ParameterizedTest
  @CsvSource({"32, 1, 16, 1", "32, 2, 16, 1", "32, 8, 4, 1", "25, 1, 13, 1", "4, 16, 1, 4"})
  void aPlanGivesEachCoreEqualMicroBatches(int metaBatch, int cores, int microBatch, int threads) {
    assertThat(Plan.choose(metaBatch, cores, 16)).isEqualTo(new Plan(microBatch, threads));
  }
}
