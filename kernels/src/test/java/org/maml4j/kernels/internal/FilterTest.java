package org.maml4j.kernels.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.maml4j.kernels.internal.Filter.Term;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Both ways to convolve, against the definition in double precision. */
class FilterTest {
  private static final int AT = 7;

  /** Its arrays are used again from case to case, and so hold what earlier ones left. */
  private static final Workspace WORKSPACE = new Workspace(VectorSupport.kernels(true));

  @Property(tries = 80, seed = "1", shrinking = ShrinkingMode.OFF)
  void theDirectFormAndItsGradientsEqualTheDefinition(@ForAll long seed) {
    Random random = new Random(seed);
    int size = 1 + 2 * random.nextInt(3);
    int stride = 1 + random.nextInt(3);
    int examples = 1 + random.nextInt(7);
    FeatureMap in =
        size == 1 ? new FeatureMap(2, 3, 32 * (1 + random.nextInt(6))) : draw(random, 7);
    FeatureMap out = in.convolved(stride, 32 * (1 + random.nextInt(2)));
    DirectFilter direct = new DirectFilter(in, out, size, stride, examples);
    check(direct, direct, random, 2e-6);
  }

  @Property(tries = 30, seed = "2", shrinking = ShrinkingMode.OFF)
  void winogradsFormAndItsGradientsEqualTheDefinition(@ForAll long seed) {
    Random random = new Random(seed);
    int examples = 1 + random.nextInt(4);
    FeatureMap in = draw(random, 19);
    FeatureMap out = in.convolved(1, 32 * (1 + random.nextInt(2)));
    check(
        new WinogradFilter(in, out.channels(), examples),
        new DirectFilter(in, out, 3, 1, examples),
        random,
        1e-5);
  }

  @Property(tries = 6, seed = "3", shrinking = ShrinkingMode.OFF)
  void weightsThatAreTakenInBlocksGiveTheSame(@ForAll long seed) {
    Random random = new Random(seed);
    FeatureMap in = new FeatureMap(3, 2 + random.nextInt(4), 224 + 32 * random.nextInt(3));
    int stride = 1 + random.nextInt(2);
    DirectFilter direct = new DirectFilter(in, in.convolved(stride, 320), 3, stride, 1);
    check(direct, direct, random, 4e-6);
    check(
        new WinogradFilter(in, 320, 1),
        new DirectFilter(in, in.convolved(1, 320), 3, 1, 1),
        random,
        2e-5);

    FeatureMap row = new FeatureMap(1, 1, 96 + 32 * random.nextInt(3));
    DirectFilter dense =
        new DirectFilter(row, row.convolved(1, 1088), 1, 1, 7 + random.nextInt(70));
    check(dense, dense, random, 4e-6);
  }

  private static FeatureMap draw(Random random, int most) {
    return new FeatureMap(
        1 + random.nextInt(most), 1 + random.nextInt(most), 32 * (1 + random.nextInt(2)));
  }

  private static float[] values(Random random, int length) {
    float[] values = new float[length + Kernels.PANEL];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    return values;
  }

  private static void check(Filter filter, DirectFilter sizes, Random random, double tolerance) {
    FeatureMap in = sizes.in();
    FeatureMap out = sizes.out();
    int taps = sizes.size() * sizes.size();
    int tap = in.channels() * out.channels();
    float[] x = values(random, sizes.examples() * in.size());
    float[] dz = values(random, sizes.examples() * out.size());
    float[] w = values(random, AT + taps * tap);
    float[] v = values(random, AT + taps * tap);
    double[] z = new double[sizes.examples() * out.size()];
    double[] dx = new double[sizes.examples() * in.size()];
    double[] dw = IntStream.range(0, v.length).mapToDouble(i -> v[i]).toArray();
    for (int p = 0; p < sizes.examples() * out.positions(); p++) {
      for (int t = 0; t < taps; t++) {
        int row =
            p % out.positions() / out.width() * sizes.stride()
                + t / sizes.size()
                - sizes.size() / 2;
        int column = p % out.width() * sizes.stride() + t % sizes.size() - sizes.size() / 2;
        boolean inside = row >= 0 && row < in.height() && column >= 0 && column < in.width();
        for (int c = 0; inside && c < in.channels(); c++) {
          int i = p / out.positions() * in.size() + row * in.row() + column * in.channels() + c;
          int k = AT + t * tap + c * out.channels();
          for (int o = p * out.channels(); o < (p + 1) * out.channels(); o++, k++) {
            z[o] += x[i] * ((double) w[k] + v[k]);
            dx[i] += dz[o] * ((double) w[k] + v[k]);
            dw[k] += (double) x[i] * dz[o];
          }
        }
      }
    }

    try (Scope scope = WORKSPACE.scope()) {
      float[] result = values(random, Math.max(z.length, dx.length));
      filter.forward(scope, List.of(new Term(x, w, AT), new Term(x, v, AT)), result);
      assertThat(error(result, z)).isLessThan(tolerance);
      List<Term> turned = List.of(new Term(dz, w.clone(), AT), new Term(dz, v.clone(), AT));
      Filter.turn(in, sizes.size(), sizes.stride(), out.channels(), w, AT, turned.get(0).weights());
      Filter.turn(in, sizes.size(), sizes.stride(), out.channels(), v, AT, turned.get(1).weights());
      filter.inputGradient(scope, turned, result);
      assertThat(error(result, dx)).isLessThan(tolerance);
      filter.weightGradient(scope, x, dz, v, AT);
      assertThat(error(v, dw)).isLessThan(tolerance);
    }
  }

  private static double error(float[] actual, double[] expected) {
    double errors =
        IntStream.range(0, expected.length)
            .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
            .sum();
    return Math.sqrt(errors / Arrays.stream(expected).map(value -> value * value).sum());
  }
}
