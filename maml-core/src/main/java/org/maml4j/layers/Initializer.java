package org.maml4j.layers;

import ai.djl.ndarray.types.Shape;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;

/** The distribution of a parameter's initial elements. Weights are {@code [out, in, …]}. */
public final class Initializer {
  private final BiFunction<Shape, UniformRandomProvider, DoubleSupplier> sampler;

  private Initializer(BiFunction<Shape, UniformRandomProvider, DoubleSupplier> sampler) {
    this.sampler = sampler;
  }

  /** Returns a parameter's initial values, which follow from the seed and its name. */
  public PlainArray draw(Shape shape, long seed, String name) {
    DoubleSupplier elements = sampler.apply(shape, Seeds.generator(seed, "init/" + name));
    return PlainArray.of(
        DoubleStream.generate(elements).limit(shape.size()).toArray(), shape.getShape());
  }

  /** The same value everywhere. */
  public static Initializer constant(double value) {
    Require.nonNegative("The size of a constant initial value", Math.abs(value));
    return new Initializer((shape, random) -> () -> value);
  }

  /** Uniform between two values. */
  public static Initializer uniform(double low, double high) {
    double range = Require.nonNegative("A uniform initializer's high minus its low", high - low);
    return new Initializer((shape, random) -> () -> low + range * random.nextDouble());
  }

  /** Normal around 0. */
  public static Initializer normal(double deviation) {
    return normal(deviation, Double.POSITIVE_INFINITY);
  }

  /** Normal around 0, drawn again while more than {@code cut} standard deviations away. */
  public static Initializer normal(double deviation, double cut) {
    Require.nonNegative("The standard deviation", deviation);
    if (!(cut >= 1)) {
      throw new InputException("The cut must be 1 standard deviation or more, but is " + cut + ".");
    }
    return new Initializer(
        (shape, random) -> {
          ZigguratSampler.NormalizedGaussian normal = ZigguratSampler.NormalizedGaussian.of(random);
          return () -> {
            double z = normal.sample();
            while (Math.abs(z) > cut) {
              z = normal.sample();
            }
            return deviation * z;
          };
        });
  }

  /** Normal with the variance 2 / fan out (He et al., 2015). */
  public static Initializer kaimingFanOut() {
    return new Initializer(
        (shape, random) ->
            normal(Math.sqrt(2.0 / (window(shape) * shape.get(0)))).sampler.apply(shape, random));
  }

  /** Uniform with the variance 2 / (fan in + fan out) (Glorot and Bengio, 2010). */
  public static Initializer xavierUniform() {
    return new Initializer(
        (shape, random) -> {
          double bound = Math.sqrt(6.0 / (window(shape) * (shape.get(0) + shape.get(1))));
          return () -> bound * (2 * random.nextDouble() - 1);
        });
  }

  private static long window(Shape shape) {
    if (shape.dimension() < 2) {
      throw new InputException(
          ("Xavier's and Kaiming's initializers need a weight (out, in, ...), but got the shape %s."
                  + " Use constant, uniform or normal.")
              .formatted(shape));
    }
    return shape.slice(2).size();
  }
}
