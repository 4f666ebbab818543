package org.maml4j.internal.tape;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.DataType;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.kernels.internal.ScalarKernels;

class TapeProgramsTest {

  /** Returns the largest error of any result, relative to its length. */
  private static double error(List<double[]> actual, List<double[]> expected) {
    assertThat(actual).hasSameSizeAs(expected);
    double worst = 0;
    for (int i = 0; i < expected.size(); i++) {
      double[] wanted = expected.get(i);
      double length = Math.max(1e-3, distance(new double[wanted.length], wanted));
      worst = Math.max(worst, distance(actual.get(i), wanted) / length);
    }
    return worst;
  }

  private static double distance(double[] a, double[] b) {
    assertThat(a).hasSameSizeAs(b);
    return Math.sqrt(IntStream.range(0, a.length).mapToDouble(i -> Math.pow(a[i] - b[i], 2)).sum());
  }

  @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
  void theTapeEqualsAutogradInDoublePrecision(@ForAll long seed) {
    AutogradEngine engine = new AutogradEngine();
    List<double[]> taped = RandomProgram.run(seed, DataType.FLOAT64, engine);

    assertThat(error(taped, RandomProgram.run(seed, DataType.FLOAT64, null))).isLessThan(1e-9);
    assertThat(engine.open).hasValue(0);
    Statistics.collect(engine.tangents.get() > 0);
    Statistics.coverage(cases -> cases.check(true).percentage(share -> share > 40));
  }

  @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF)
  void onTheKernelsItIsWithinSinglePrecision(@ForAll long seed) {
    List<double[]> taped =
        RandomProgram.run(seed, DataType.FLOAT32, new KernelEngine(new ScalarKernels()));

    assertThat(error(taped, RandomProgram.run(seed, DataType.FLOAT64, null))).isLessThan(1e-4);
  }
}
