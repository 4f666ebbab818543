package org.maml4j.models;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.algorithms.AutogradLoop;
import org.maml4j.internal.algorithms.InnerLoop;
import org.maml4j.internal.algorithms.Protocol;
import org.maml4j.internal.fused.FusedLoop;

/** Float32 runs other kernels than float64, so the golden files do not vouch for it. */
class SinglePrecisionTest {
  private static final int SEEDS = 9;

  @Test
  void atFullWidthTheFusedLoopRoundsNoWorseThanAutograd() {
    Network network = Models.omniglotFc(5);
    Protocol protocol = new Protocol(Adaptation.of(0.5), 1, false, 0);
    InnerLoop autograd = new AutogradLoop(network);
    double[] autogradErrors = new double[SEEDS];
    double[] fusedErrors = new double[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++) {
      Map<String, PlainArray> weights = new LinkedHashMap<>(network.init(seed));
      weights.replaceAll(
          (name, value) -> PlainArray.of(value.toFloats(), value.shape().getShape()));
      Random random = new Random(seed);
      List<Task> tasks = List.of(task(random), task(random));
      Result exact = Result.of(autograd, weights, tasks, protocol, DataType.FLOAT64);
      autogradErrors[seed] =
          error(Result.of(autograd, weights, tasks, protocol, DataType.FLOAT32), exact);
      fusedErrors[seed] =
          error(
              Result.of(FusedLoop.of(network), weights, tasks, protocol, DataType.FLOAT32), exact);
    }

    // The median, because one ReLU that flips between precisions outweighs all rounding.
    assertThat(median(autogradErrors)).isStrictlyBetween(0.0, 1e-4);
    assertThat(median(fusedErrors)).isLessThan(4 * median(autogradErrors));
  }

  /** Returns a 5-way 5-shot task of images with as little ink as handwriting has. */
  private static Task task(Random random) {
    PlainArray labels = PlainArray.of(LongStream.range(0, 25).map(i -> i % 5).toArray(), 25);
    return Task.of(images(random), labels, images(random), labels);
  }

  private static PlainArray images(Random random) {
    byte[] pixels = new byte[25 * 28 * 28];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) (random.nextInt(6) == 0 ? random.nextInt(256) : 0);
    }
    return PlainArray.wrap(pixels, DataType.UINT8, 25, 1, 28, 28);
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

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
