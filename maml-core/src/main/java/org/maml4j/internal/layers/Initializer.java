package org.maml4j.internal.layers;

import ai.djl.ndarray.types.Shape;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.maml4j.PlainArray;
import org.maml4j.internal.Seeds;

/** The distribution of a parameter's initial elements. Weights are {@code [out, in, …]}. */
@FunctionalInterface
public interface Initializer {
  /** Returns a source of elements for a parameter of this shape. */
  DoubleSupplier sampler(Shape shape, UniformRandomProvider random);

  /** Returns a parameter's initial values, which follow from the seed and its name. */
  default PlainArray draw(Shape shape, long seed, String name) {
    DoubleSupplier sampler = sampler(shape, Seeds.generator(seed, "init/" + name));
    return PlainArray.of(
        DoubleStream.generate(sampler).limit(shape.size()).toArray(), shape.getShape());
  }

  /** The same value everywhere. */
  static Initializer constant(double value) {
    return (shape, random) -> () -> value;
  }

  /** Uniform between 0 and 1. */
  static Initializer unitUniform() {
    return (shape, random) -> random::nextDouble;
  }

  /** Normal around 0, drawn again while more than {@code cut} standard deviations away. */
  static Initializer normal(double deviation, double cut) {
    return (shape, random) -> {
      ZigguratSampler.NormalizedGaussian normal = ZigguratSampler.NormalizedGaussian.of(random);
      return () -> {
        double z = normal.sample();
        while (Math.abs(z) > cut) {
          z = normal.sample();
        }
        return deviation * z;
      };
    };
  }

  /** Normal with the variance 2 / fan out (He et al., 2015). */
  static Initializer kaimingFanOut() {
    return (shape, random) -> {
      double deviation = Math.sqrt(2.0 / (shape.get(0) * shape.slice(2).size()));
      return normal(deviation, Double.POSITIVE_INFINITY).sampler(shape, random);
    };
  }

  /** Uniform with the variance 2 / (fan in + fan out) (Glorot and Bengio, 2010). */
  static Initializer xavierUniform() {
    return (shape, random) -> {
      double bound = Math.sqrt(6.0 / ((shape.get(0) + shape.get(1)) * shape.slice(2).size()));
      return () -> bound * (2 * random.nextDouble() - 1);
    };
  }
}
