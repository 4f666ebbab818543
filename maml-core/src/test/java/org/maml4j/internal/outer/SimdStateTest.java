package org.maml4j.internal.outer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.layers.Layers.batchNorm;
import static org.maml4j.layers.Layers.dense;
import static org.maml4j.layers.Layers.relu;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.DivergedException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.kernels.internal.ScalarKernels;
import org.maml4j.layers.Layers;

/** The outer loop on plain arrays, against the one on libtorch in float64. */
class SimdStateTest {
  private static final InnerSettings INNER = new InnerSettings(Adaptation.of(0.2), 2, false, 0);
  private static final OptimizerSettings ADAM =
      new OptimizerSettings(List.of(0.8, 0.99), 1e-4, 0, false);
  private static final Sequence NETWORK =
      (Sequence)
          Layers.network(
                  new Shape(14),
                  List.of(dense("a", 14, 6), batchNorm("n", 6), relu()),
                  dense("head", 6, 3))
              .freeze("n.weight");

  private static Task task(long number) {
    Random random = new Random(number);
    PlainArray labels = PlainArray.of(new long[] {0, 1, 2, 0, 1, 2}, 6);
    return Task.of(
        PlainArray.of(random.doubles(84).toArray(), 6, 14),
        labels,
        PlainArray.of(random.doubles(84).toArray(), 6, 14),
        labels);
  }

  private static OuterLoop simd(OptimizerSettings optimizer, int workers) {
    return new OuterLoop(
        new SimdComputation(
            new SimdLoop(NETWORK, new ScalarKernels()), INNER, INNER, optimizer, workers),
        new Plan(2, 1),
        7);
  }

  private static double train(OuterLoop loop, int from, int to, Clipping clipping) {
    double norm = 0;
    for (int iteration = from; iteration < to; iteration++) {
      norm = loop.step(iteration, SimdStateTest::task, 7, 0.02, clipping).gradientNorm();
    }
    return norm;
  }

  static Stream<Arguments> optimizers() {
    return Stream.of(
        Arguments.of(ADAM, Clipping.NONE),
        Arguments.of(new OptimizerSettings(ADAM.betas(), 1e-4, 0.3, false), new Clipping(0.02, 0)),
        Arguments.of(new OptimizerSettings(ADAM.betas(), 1e-4, 0.3, true), Clipping.NONE),
        Arguments.of(new OptimizerSettings(List.of(0.0), 0, 0, false), new Clipping(0, 0.1)),
        Arguments.of(new OptimizerSettings(List.of(0.9), 0, 0.3, false), new Clipping(0.05, 0.1)));
  }

  @ParameterizedTest
  @MethodSource("optimizers")
  void eachOptimizerTakesLibtorchsStepsAndStoresItsNames(
      OptimizerSettings optimizer, Clipping clipping) {
    Computation plain =
        new TorchComputation(
            InnerLoop.autograd(NETWORK).under(INNER),
            optimizer.onTensors(),
            new Hardware(Device.cpu(), DataType.FLOAT64, 1));
    try (OuterLoop expected = new OuterLoop(plain, new Plan(2, 1), 7);
        OuterLoop actual = simd(optimizer, 2)) {
      assertThat(train(actual, 0, 4, clipping))
          .isCloseTo(train(expected, 0, 4, clipping), within(1e-5));
      assertClose(actual.weights(), expected.weights());
      assertClose(actual.optimizerState(), expected.optimizerState());
    }
  }

  private static void assertClose(
      Map<String, PlainArray> actual, Map<String, PlainArray> expected) {
    assertThat(actual.keySet()).containsExactlyElementsOf(expected.keySet());
    expected.forEach(
        (name, value) ->
            assertThat(actual.get(name).toDoubles())
                .as(name)
                .containsExactly(value.toDoubles(), within(1e-5)));
  }

  @Test
  void neitherWorkersNorResumingChangeABit() {
    try (OuterLoop whole = simd(ADAM, 1);
        OuterLoop first = simd(ADAM, 3);
        OuterLoop second = simd(ADAM, 2)) {
      train(whole, 0, 5, Clipping.NONE);
      train(first, 0, 2, Clipping.NONE);
      second.loadWeights(first.weights());
      second.loadOptimizerState(first.optimizerState());
      train(second, 2, 5, Clipping.NONE);

      assertThat(second.weights()).isEqualTo(whole.weights()).isNotEqualTo(first.weights());
    }
  }

  @Test
  void aStepThatIsNotFiniteChangesNothingAndSpoilsNoLaterOne() {
    Task good = task(0);
    Task bad =
        Task.of(
            PlainArray.filled(Double.NaN, new Shape(6, 14)),
            good.supportY(),
            good.queryX(),
            good.queryY());
    try (OuterLoop loop = simd(ADAM, 1);
        OuterLoop untouched = simd(ADAM, 1)) {
      assertThatThrownBy(() -> loop.step(0, number -> bad, 7, 0.02, Clipping.NONE))
          .isInstanceOf(DivergedException.class);
      train(loop, 0, 1, Clipping.NONE);
      train(untouched, 0, 1, Clipping.NONE);

      assertThat(loop.weights()).isEqualTo(untouched.weights());
    }
  }
}
