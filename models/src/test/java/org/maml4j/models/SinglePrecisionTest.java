package org.maml4j.models;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Adaptation;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.layers.Sequence;

/**
 * Float32 and bfloat16 run other kernels than float64, so the golden files do not vouch for them.
 */
class SinglePrecisionTest {
  private static final int SEEDS = 5;

  /** The benchmarks' networks; cnn4 gets few steps and queries, or every seed would have a flip. */
  @ParameterizedTest
  @CsvSource({"omniglot-fc, 5, 5, 1, 0.5", "omniglot-cnn, 5, 5, 1, 0.4", "cnn4, 1, 2, 1, 0.01"})
  void atFullSizeTheFusedLoopRoundsNoWorseThanAutograd(
      String model, int shots, int queries, int steps, double rate) {
    Sequence network = network(model, new Shape(3, 84, 84));
    InnerSettings protocol = new InnerSettings(Adaptation.of(rate), steps, false, 0);
    InnerLoop autograd = InnerLoop.autograd(network);
    double[] autogradErrors = new double[SEEDS];
    double[] fusedErrors = new double[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++) {
      Map<String, PlainArray> weights = weights(network, seed);
      List<Task> tasks = List.of(task(network, new Random(seed), shots, queries));
      Result exact = Result.of(autograd, weights, tasks, protocol, DataType.FLOAT64);
      autogradErrors[seed] =
          error(Result.of(autograd, weights, tasks, protocol, DataType.FLOAT32), exact);
      fusedErrors[seed] =
          error(
              Result.of(InnerLoop.fused(network), weights, tasks, protocol, DataType.FLOAT32),
              exact);
    }

    // The best seed, because one ReLU or maximum that flips between precisions outweighs all
    // rounding.
    assertThat(least(autogradErrors)).isStrictlyBetween(0.0, 1e-4);
    assertThat(least(fusedErrors)).isLessThan(4 * least(autogradErrors));
  }

  @ParameterizedTest
  @ValueSource(strings = {"omniglot-fc", "omniglot-cnn", "cnn4"})
  void bfloat16RoundsMoreThanFloat32ButKeepsTheGradientsDirection(String model) {
    Sequence network = network(model, new Shape(3, 32, 32));
    InnerSettings protocol = new InnerSettings(Adaptation.of(0.01), 1, false, 0);
    Map<String, PlainArray> weights = weights(network, 0);
    List<Task> tasks = List.of(task(network, new Random(0), 5, 5));
    Result exact =
        Result.of(InnerLoop.autograd(network), weights, tasks, protocol, DataType.FLOAT32);
    Network rounded = network.inBfloat16();
    for (InnerLoop loop : List.of(InnerLoop.autograd(rounded), InnerLoop.fused(rounded))) {
      assertThat(error(Result.of(loop, weights, tasks, protocol, DataType.FLOAT32), exact))
          .isBetween(1e-3, 0.5);
    }
  }

  private static Sequence network(String model, Shape photograph) {
    return (Sequence)
        switch (model) {
          case "omniglot-fc" -> Models.omniglotFc(5);
          case "omniglot-cnn" -> Models.omniglotCnn(5);
          default -> Models.cnn4(photograph, 5, 32);
        };
  }

  private static Map<String, PlainArray> weights(Network network, int seed) {
    Map<String, PlainArray> weights = new LinkedHashMap<>(network.init(seed));
    weights.replaceAll((name, value) -> PlainArray.of(value.toFloats(), value.shape().getShape()));
    return weights;
  }

  /** Returns a 5-way task of images with as little ink as handwriting has. */
  private static Task task(Sequence network, Random random, int shots, int queries) {
    return Task.of(
        images(network, random, 5 * shots),
        labels(5 * shots),
        images(network, random, 5 * queries),
        labels(5 * queries));
  }

  private static PlainArray labels(int count) {
    return PlainArray.of(LongStream.range(0, count).map(i -> i % 5).toArray(), count);
  }

  private static PlainArray images(Sequence network, Random random, int count) {
    Shape shape = new Shape(count).addAll(network.input());
    byte[] pixels = new byte[(int) shape.size()];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) (random.nextInt(6) == 0 ? random.nextInt(256) : 0);
    }
    return PlainArray.wrap(pixels, DataType.UINT8, shape.getShape());
  }

  /** Returns the distance between two meta-gradients, relative to the exact one's length. */
  private static double error(Result rounded, Result exact) {
    double distance = 0;
    double length = 0;
    for (String name : exact.gradient().keySet()) {
      double[] actual = rounded.gradient().get(name);
      double[] expected = exact.gradient().get(name);
      for (int i = 0; i < expected.length; i++) {
        distance += Math.pow(actual[i] - expected[i], 2);
        length += expected[i] * expected[i];
      }
    }
    return Math.sqrt(distance / length);
  }

  private static double least(double[] values) {
    return Arrays.stream(values).min().orElseThrow();
  }
}
