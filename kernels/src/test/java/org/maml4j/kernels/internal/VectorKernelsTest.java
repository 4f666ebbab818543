package org.maml4j.kernels.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Each kernel gives its scalar twin's bits, and leaves all else in its arrays alone. */
class VectorKernelsTest {
  private static final Kernels VECTOR = VectorKernels.create();
  private static final int LENGTH = 12_000;

  private interface Use {
    void of(Kernels kernels, Random sizes, float[] a, float[] b, float[] c, float[] d);
  }

  private static void assertSameBits(long seed, Use use) {
    Random random = new Random(seed);
    float[][] expected = new float[4][LENGTH];
    float[][] actual = new float[4][];
    for (int i = 0; i < expected.length; i++) {
      for (int j = 0; j < LENGTH; j++) {
        // Some whole numbers, for ties and zeros.
        expected[i][j] = j % 3 == 0 ? random.nextInt(3) - 1 : random.nextFloat(-2, 2);
      }
      actual[i] = expected[i].clone();
    }
    use.of(
        new ScalarKernels(), new Random(seed), expected[0], expected[1], expected[2], expected[3]);
    use.of(VECTOR, new Random(seed), actual[0], actual[1], actual[2], actual[3]);
    for (int i = 0; i < expected.length; i++) {
      assertThat(Arrays.mismatch(actual[i], expected[i]))
          .as("first difference in array %d", i)
          .isEqualTo(-1);
    }
  }

  /** The interpreter and the compiled code are two implementations, and users run the second. */
  @BeforeContainer
  static void compile() {
    assertThat(VectorSupport.obstacle()).isEmpty();
    VectorSupport.kernels(true);
  }

  private static int channels(Random sizes) {
    return Kernels.pad(1 + sizes.nextInt(160));
  }

  @Property(tries = 600, seed = "1", shrinking = ShrinkingMode.OFF)
  void products(@ForAll long seed) {
    assertSameBits(
        seed,
        (kernels, sizes, a, b, c, d) -> {
          int n = channels(sizes);
          MatrixProduct product =
              new MatrixProduct(kernels).of(1 + sizes.nextInt(23), sizes.nextInt(40), n);
          if (sizes.nextBoolean()) {
            product.left(a, sizes.nextInt(9), sizes.nextInt(50));
          } else {
            product.leftTransposed(a, sizes.nextInt(9), sizes.nextInt(50));
          }
          if (sizes.nextBoolean()) {
            product.plus(d, sizes.nextInt(9), sizes.nextBoolean() ? 0 : n);
          }
          if (sizes.nextInt(3) == 0) {
            for (int i = 0; i < a.length; i++) {
              a[i] = sizes.nextInt(4) == 0 ? a[i] : 0;
            }
            product.sparse(true);
          } else {
            product.runs(sizes.nextInt(4), sizes.nextInt(99), sizes.nextInt(99));
          }
          product
              .right(b, sizes.nextInt(9), sizes.nextInt(200))
              .into(c, sizes.nextInt(9), n + sizes.nextInt(9), sizes.nextBoolean());
        });
  }

  @Property(tries = 600, seed = "2", shrinking = ShrinkingMode.OFF)
  void transforms(@ForAll long seed, @ForAll Transform kind) {
    assertSameBits(
        seed,
        (kernels, sizes, a, b, c, d) -> {
          int n = channels(sizes);
          Transform.Walk walk =
              new Transform.Walk(
                  sizes.nextInt(8),
                  n,
                  sizes.nextInt(200),
                  sizes.nextInt(200),
                  n,
                  6 * n + sizes.nextInt(9));
          kernels.transform(kind, walk, a, sizes.nextInt(9), b, sizes.nextInt(9));
        });
  }

  @Property(tries = 600, seed = "3", shrinking = ShrinkingMode.OFF)
  void normsAndActivations(@ForAll long seed) {
    assertSameBits(
        seed,
        (kernels, sizes, a, b, c, d) -> {
          int n = channels(sizes);
          int rows = sizes.nextInt(60);
          kernels.sums(a, b, sizes.nextInt(9), rows, n, d);
          kernels.combine(c, a, b, sizes.nextInt(9), rows, n, d, sizes.nextBoolean());
          kernels.gate(a, b, sizes.nextInt(9), rows * n);
          kernels.scale(c, a, rows * n, sizes.nextFloat(), sizes.nextFloat());
          kernels.add(b, sizes.nextInt(9), sizes.nextFloat(), c, sizes.nextInt(9), rows * n);
        });
  }

  @Property(tries = 600, seed = "4", shrinking = ShrinkingMode.OFF)
  void pooling(@ForAll long seed) {
    assertSameBits(
        seed,
        (kernels, sizes, a, b, c, d) -> {
          FeatureMap map = new FeatureMap(2, 2 + sizes.nextInt(16), channels(sizes));
          float[] signs = new float[map.channels()];
          for (int i = 0; i < signs.length; i++) {
            signs[i] = sizes.nextInt(3) - 1;
          }
          int at = sizes.nextInt(9);
          kernels.pool(map, a, sizes.nextInt(9), signs, b, c, at);
          kernels.pick(map, a, LENGTH / 2, d, c, at);
          kernels.unpool(map, a, sizes.nextInt(9), d, c, at, sizes.nextBoolean());
        });
  }

  @Property(tries = 200, seed = "5", shrinking = ShrinkingMode.OFF)
  void adam(@ForAll long seed) {
    assertSameBits(
        seed,
        (kernels, sizes, a, b, c, d) -> {
          for (int i = 0; i < d.length; i++) {
            d[i] = Math.abs(d[i]);
          }
          Kernels.AdamStep step =
              new Kernels.AdamStep(0.1f, 0.999f, 0.001f, sizes.nextFloat(), 1e-8f);
          kernels.adam(a, b, c, d, sizes.nextInt(9), channels(sizes), step);
        });
  }
}
