package org.maml4j.internal.episodes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.Operation;

/**
 * Finds the formula by which a {@link org.maml4j.TaskModel} turns features into logits, from its
 * answers to chosen features. So no algorithm has to describe itself in order to be exported.
 *
 * <p>Features that lie far along one axis show that axis's weights, whether the formula is linear
 * in the features or in their direction. The support set's own features then tell which it is.
 */
final class HeadProbe {
  /** Of the largest logit. A wrong formula is off by far more, and rounding by far less. */
  private static final double TOLERANCE = 1e-4;

  private static final int FEWEST_ROWS = 128;

  private final TappedNetwork network;
  private final Function<PlainArray, List<double[]>> model;
  private final int examples;
  private final PlainArray queries;

  HeadProbe(TappedNetwork network, Function<PlainArray, List<double[]>> model, PlainArray support) {
    this.network = network;
    this.model = model;
    this.examples = (int) support.shape().head();
    // More rows than any pass over the support set has, even behind itself.
    int rows = Math.max(FEWEST_ROWS, 2 * examples + 1);
    this.queries = support.rows(IntStream.range(0, rows).map(i -> i % examples).toArray());
  }

  @SuppressWarnings("ReturnValueIgnored") // The first pass is run only for the tap to see it.
  ClosedForm find() {
    List<Operation> body = network.layers().stages();
    network.tap((int) queries.shape().head());
    try {
      model.apply(queries);
      PlainArray seen = network.features().orElseThrow(HeadProbe::unknown);
      double[][] support =
          IntStream.range(0, examples)
              .mapToObj(i -> seen.rows(i).toDoubles())
              .toArray(double[][]::new);
      int size = support[0].length;
      double[] mean = new double[size];
      Arrays.stream(support).forEach(row -> Arrays.setAll(mean, i -> mean[i] + row[i] / examples));
      // The support set, and points a quarter of the way to the next example.
      IntFunction<double[]> trial =
          n -> point(size, i -> (3 * support[n / 2][i] + support[(n + 1) / 2 % examples][i]) / 4);
      double[][] expected = logits(2 * examples, trial);
      for (Formula formula : candidates(mean)) {
        if (formula.gives(expected, trial)) {
          return formula.after(body, network.weights());
        }
      }
      throw unknown();
    } finally {
      network.release();
    }
  }

  private static InputException unknown() {
    return new InputException(
        "This algorithm's classifier is linear neither in the features nor in their direction, so"
            + " it cannot be written as ONNX. Export its weights to a .pt file instead.");
  }

  private List<Formula> candidates(double[] mean) {
    int size = mean.length;
    double far = TappedNetwork.FAR;
    double[][] ends =
        logits(2 * size, n -> point(size, i -> i != n / 2 ? 0 : n % 2 == 0 ? far : -far));
    int ways = ends[0].length;
    DoubleFunction<double[][]> slopes =
        span ->
            IntStream.range(0, size)
                .mapToObj(i -> point(ways, k -> (ends[2 * i][k] - ends[2 * i + 1][k]) / span))
                .toArray(double[][]::new);
    double[] middle = point(ways, k -> (ends[0][k] + ends[1][k]) / 2);
    return List.of(
        new Formula(null, slopes.apply(2 * far), logits(1, n -> new double[size])[0]),
        new Formula(new double[size], slopes.apply(2), middle),
        new Formula(mean, slopes.apply(2), middle));
  }

  private static double[] point(int size, IntToDoubleFunction value) {
    return IntStream.range(0, size).mapToDouble(value).toArray();
  }

  /** Returns the logits of some features, each row less its mean, which a softmax ignores. */
  private double[][] logits(int count, IntFunction<double[]> features) {
    int rows = (int) queries.shape().head();
    List<double[]> all = new ArrayList<>();
    for (int first = 0; first < count; first += rows) {
      double[] batch =
          IntStream.range(first, first + rows)
              .mapToObj(n -> features.apply(Math.min(n, count - 1)))
              .flatMapToDouble(Arrays::stream)
              .toArray();
      network.substitute(PlainArray.of(batch, rows, batch.length / rows));
      for (double[] row : model.apply(queries)) {
        double mean = Arrays.stream(row).average().orElseThrow();
        all.add(point(row.length, k -> row[k] - mean));
      }
    }
    return all.subList(0, count).toArray(double[][]::new);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Formula(double @Nullable [] centre, double[][] weight, double[] bias) {
    boolean gives(double[][] expected, IntFunction<double[]> features) {
      double largest =
          Arrays.stream(expected)
              .flatMapToDouble(Arrays::stream)
              .map(Math::abs)
              .max()
              .orElseThrow();
      return IntStream.range(0, expected.length)
          .allMatch(
              n -> {
                double[] found = logits(features.apply(n));
                return IntStream.range(0, found.length)
                    .allMatch(
                        k -> Math.abs(found[k] - expected[n][k]) <= TOLERANCE * (1 + largest));
              });
    }

    private double[] logits(double[] features) {
      double[] from = centre;
      double[] x = from == null ? features : point(from.length, i -> features[i] - from[i]);
      double length = from == null ? 1 : Math.sqrt(Arrays.stream(x).map(v -> v * v).sum());
      return point(
          bias.length,
          k ->
              bias[k]
                  + IntStream.range(0, x.length).mapToDouble(i -> x[i] * weight[i][k]).sum()
                      / length);
    }

    ClosedForm after(List<Operation> body, Map<String, PlainArray> weights) {
      double[] flat = Arrays.stream(weight).flatMapToDouble(Arrays::stream).toArray();
      return new ClosedForm(
          body,
          weights,
          centre == null ? null : PlainArray.of(centre, centre.length),
          PlainArray.of(flat, weight.length, bias.length),
          PlainArray.of(bias, bias.length));
    }
  }
}
