package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.optim.Adam;

/** The loss is (w − 3)², and w starts at 2. */
class CarryingReptileTest {
  private static final PlainArray X = PlainArray.of(new double[] {1}, 1, 1);
  private static final PlainArray Y = PlainArray.of(new double[] {3}, 1, 1);

  private record Slope() implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return Map.of("w", PlainArray.of(new double[] {2}, 1));
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return x.mul(parameters.get("w"));
    }
  }

  /** Kingma and Ba's Algorithm 1, without a break. */
  private static double adam(int steps) {
    double w = 2;
    double m = 0;
    double v = 0;
    for (int t = 1; t <= steps; t++) {
      double g = 2 * (w - 3);
      m = 0.9 * m + 0.1 * g;
      v = 0.999 * v + 0.001 * g * g;
      w -= 0.2 * m / (1 - Math.pow(0.9, t)) / (Math.sqrt(v / (1 - Math.pow(0.999, t))) + 1e-8);
    }
    return w;
  }

  @Test
  void wholeOuterStepsOnOneTaskAndThenTestingAreOneUnbrokenAdam() {
    InnerSettings inner = new InnerSettings(Adaptation.of(Adam.of(0.2)), 2, false, 0);
    Bench bench =
        Bench.of(new CarryingReptile(new Reptile(2)), new Slope(), inner, Task.of(X, Y, X, Y));
    Map<String, PlainArray> state = bench.algorithm().init(0);
    for (int iteration = 1; iteration <= 3; iteration++) {
      Map<String, double[]> direction = new LinkedHashMap<>();
      bench.gradient(state).forEach((name, part) -> direction.put(name, part.toDoubles()));
      state = Bench.moved(state, direction, -1);
      assertThat(state.get("w").toDoubles()[0]).isCloseTo(adam(2 * iteration), within(1e-12));
    }
    assertThat(bench.tested(state).get(2).outputs().toDoubles()[0])
        .isCloseTo(adam(8), within(1e-12));
  }
}
