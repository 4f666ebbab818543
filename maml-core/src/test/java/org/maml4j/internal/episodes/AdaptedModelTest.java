package org.maml4j.internal.episodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.layers.Initializer;

class AdaptedModelTest {
  private static final int WAYS = 5;
  private static final int EXAMPLES = 7;
  private static final double RATE = 0.3;
  private static final Network LINE =
      new Sequence(
          new Shape(1),
          List.of(Fixed.FLATTEN),
          new Dense("head", 1, WAYS, Initializer.constant(0)));

  @Property(tries = 20, seed = "5")
  void isSoftmaxRegressionOnTheSupportSetsClassesAlone(
      @ForAll @IntRange(min = 2, max = WAYS) int classes,
      @ForAll @IntRange(max = 3) int steps,
      @ForAll long seed) {
    Random random = new Random(seed);
    double[] w = random.doubles(WAYS, -1, 1).toArray();
    double[] b = random.doubles(WAYS, -1, 1).toArray();
    double[] x = random.doubles(EXAMPLES, -2, 2).toArray();
    long[] y = LongStream.range(0, EXAMPLES).map(i -> i % classes).toArray();
    Map<String, PlainArray> start =
        Map.of("head.weight", PlainArray.of(w, WAYS, 1), "head.bias", PlainArray.of(b, WAYS));
    for (int step = 0; step < steps; step++) {
      List<double[]> logits = Arrays.stream(x).mapToObj(at -> line(w, b, at, classes)).toList();
      for (int i = 0; i < EXAMPLES; i++) {
        double total = Arrays.stream(logits.get(i)).map(Math::exp).sum();
        for (int k = 0; k < classes; k++) {
          double error = Math.exp(logits.get(i)[k]) / total - (y[i] == k ? 1 : 0);
          w[k] -= RATE * error * x[i] / EXAMPLES;
          b[k] -= RATE * error / EXAMPLES;
        }
      }
    }
    try (Classifier classifier = adapt(start, steps, x, y)) {
      assertThat(classifier.logits(PlainArray.of(new double[] {0.7}, 1, 1)).get(0))
          .containsExactly(line(w, b, 0.7, classes), within(1e-12));
    }
  }

  @Example
  void examplesGoInBatchesUnlessTheAlgorithmLooksAtOtherQueries() {
    Algorithm centring =
        episode ->
            queries -> {
              NDArray x = episode.tensor(queries);
              return x.sub(x.mean());
            };
    Algorithm doubling = episode -> queries -> episode.tensor(queries).mul(2);
    PlainArray queries = PlainArray.of(IntStream.range(0, 40).asDoubleStream().toArray(), 40, 1);

    try (Classifier alone = adapt(centring);
        Classifier together = adapt(doubling)) {
      assertThat(alone.logits(queries))
          .hasSize(40)
          .allSatisfy(each -> assertThat(each).containsExactly(0));
      assertThat(together.batch()).isGreaterThan(1);
      assertThat(together.logits(queries).stream().mapToDouble(each -> each[0]).toArray())
          .containsExactly(IntStream.range(0, 40).mapToDouble(i -> 2 * i).toArray());
    }
  }

  private static Classifier adapt(Algorithm algorithm) {
    InnerSettings none = new InnerSettings(Adaptation.of(0), 0, false, 0);
    try (Weights state = new Weights(LINE.init(0), Set.of(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      return new TaskByTask(algorithm, LINE, none, none, RunningStatistics.NONE, false)
          .adapt(
              state.view(scope),
              PlainArray.of(new double[] {1, 2, 4}, 3, 1),
              PlainArray.of(new long[] {0, 1, 0}, 3));
    }
  }

  private static double[] line(double[] w, double[] b, double x, int classes) {
    return IntStream.range(0, classes).mapToDouble(k -> w[k] * x + b[k]).toArray();
  }

  private static Classifier adapt(Map<String, PlainArray> start, int steps, double[] x, long[] y) {

    InnerSettings testing = new InnerSettings(Adaptation.of(RATE), steps, false, 0.5);
    try (Weights state = new Weights(start, Set.of(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      return InnerLoop.autograd(LINE)
          .under(testing)
          .adapt(state.view(scope), PlainArray.of(x, EXAMPLES, 1), PlainArray.of(y, EXAMPLES));
    }
  }
}
