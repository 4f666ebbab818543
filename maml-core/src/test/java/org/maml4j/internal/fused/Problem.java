package org.maml4j.internal.fused;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.kernels.internal.Kernels;

/** A network with random weights and tasks, on which the two inner loops must agree. */
record Problem(Sequence network, Map<String, PlainArray> weights, List<Task> tasks) {

  /** Draws every parameter, biases and norm scales too; a scale may be zero or negative. */
  static Map<String, PlainArray> weights(Sequence network, Random random) {
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    network
        .init(0)
        .forEach(
            (name, value) -> {
              Shape shape = value.shape();
              double[] elements =
                  normal(random, shape.size(), 1 / Math.sqrt(shape.slice(1).size()));
              if (name.endsWith("norm.weight") && elements.length > 1 && random.nextInt(3) == 0) {
                elements[random.nextInt(elements.length)] = 0;
              }
              weights.put(name, PlainArray.of(elements, shape.getShape()));
            });
    return weights;
  }

  static double[] normal(Random random, long count, double deviation) {
    return random.doubles(count).map(ignored -> random.nextGaussian() * deviation).toArray();
  }

  static PlainArray inputs(Sequence network, Random random, int count) {
    Shape shape = new Shape(count).addAll(network.input());
    double[] values = normal(random, shape.size(), 1);
    if (shape.dimension() == 4 && random.nextBoolean()) {
      // Blank paper beside the ink gives equal outputs, and so ties in pooling.
      Arrays.setAll(values, i -> i % shape.tail() < shape.tail() / 2 ? 0 : values[i]);
    }
    return PlainArray.of(values, shape.getShape());
  }

  static PlainArray targets(Sequence network, Random random, int count, boolean labels) {
    int ways = network.classifier().outputs();
    return labels
        ? PlainArray.of(random.longs(count, 0, ways).toArray(), count)
        : PlainArray.of(normal(random, (long) count * ways, 1), count, ways);
  }

  void assertLoopsAgree(InnerSettings settings) {
    InnerSettings plain =
        new InnerSettings(
                settings.adaptation(),
                settings.steps(),
                settings.inductive(),
                settings.labelSmoothing())
            .forWays(settings.ways());
    Map<String, double[]> expected = results(InnerLoop.autograd(network), plain);
    assertClose(results(InnerLoop.fused(network), settings), expected);
    if (settings.recompute()) {
      assertClose(results(InnerLoop.autograd(network), settings), expected);
    }
  }

  /**
   * Returns the error of our kernels in float32, relative to the length of autograd's in float64.
   */
  double errorOf(Kernels kernels, InnerSettings settings) {
    Map<String, double[]> expected = results(InnerLoop.autograd(network), settings);
    SimdLoop loop = new SimdLoop(network, kernels);
    float[] start = loop.packing().pack(weights);
    float[] sum = loop.packing().pack(Map.of());
    // Every array is used, and so holds something, before the pass that counts.
    List<List<Outcome>> steps = loop.evaluate(start, tasks, settings, true);
    loop.metaGradient(start, tasks, settings, sum.clone());
    List<Outcome> outcomes = new ArrayList<>(loop.metaGradient(start, tasks, settings, sum));
    steps.forEach(outcomes::addAll);
    loop.evaluate(start, tasks, settings, false).forEach(outcomes::addAll);
    assertThat(start).isEqualTo(loop.packing().pack(weights));
    assertThat(loop.packing().pack(loop.packing().unpack(sum, weights.keySet())))
        .as("padding stays zero")
        .containsExactly(sum, within(0f));

    Map<String, double[]> gradient = new LinkedHashMap<>();
    loop.packing()
        .unpack(sum, weights.keySet())
        .forEach((name, value) -> gradient.put(name, value.toDoubles()));
    gradient.keySet().removeAll(network.frozen());
    Map<String, double[]> scores = scores(outcomes);
    assertThat(expected).hasSize(gradient.size() + scores.size());

    return Math.max(relativeError(gradient, expected), relativeError(scores, expected));
  }

  private static double relativeError(
      Map<String, double[]> actual, Map<String, double[]> expected) {
    double error = 0;
    double length = 0;
    for (String name : actual.keySet()) {
      double[] wanted = expected.get(name);
      assertThat(actual.get(name)).as(name).hasSameSizeAs(wanted);
      for (int i = 0; i < wanted.length; i++) {
        error += Math.pow(actual.get(name)[i] - wanted[i], 2);
        length += wanted[i] * wanted[i];
      }
    }
    return Math.sqrt(error / length);
  }

  private static Map<String, double[]> scores(List<Outcome> outcomes) {
    Map<String, double[]> results = new LinkedHashMap<>();
    for (int i = 0; i < outcomes.size(); i++) {
      results.put("loss " + i, new double[] {outcomes.get(i).loss()});
      results.put("outputs " + i, outcomes.get(i).outputs().toDoubles());
    }
    return results;
  }

  static void assertClose(Map<String, double[]> actual, Map<String, double[]> expected) {
    assertThat(actual.keySet()).isEqualTo(expected.keySet());
    double largest = 1;
    for (double[] values : expected.values()) {
      for (double value : values) {
        largest = Math.max(largest, Math.abs(value));
      }
    }
    assertThat(largest).isFinite();
    for (String name : expected.keySet()) {
      double[] values = actual.get(name);
      double[] wanted = expected.get(name);
      assertThat(values).as(name).hasSameSizeAs(wanted);
      double error =
          IntStream.range(0, wanted.length)
              .mapToDouble(i -> Math.abs(values[i] - wanted[i]))
              .max()
              .orElseThrow();
      assertThat(error).as(name).isBetween(0.0, 1e-9 * largest);
    }
  }

  Map<String, double[]> results(InnerLoop loop, InnerSettings settings) {
    Map<String, double[]> results = new LinkedHashMap<>();
    MicroBatch batch = new MicroBatch(0, 0, 0, tasks);
    try (Weights state = new Weights(weights, network.frozen(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      Parameters start = state.view(scope);
      Update update = loop.metaGradient(start, batch, settings);
      update.gradient().toPlain().forEach((name, value) -> results.put(name, value.toDoubles()));
      List<Outcome> outcomes = new ArrayList<>(update.outcomes());
      loop.evaluate(start, batch, settings, true).forEach(outcomes::addAll);
      loop.evaluate(start, batch, settings, false).forEach(outcomes::addAll);
      results.putAll(scores(outcomes));
      start.toPlain().forEach((name, value) -> assertThat(value).isEqualTo(weights.get(name)));
    }
    return results;
  }
}
