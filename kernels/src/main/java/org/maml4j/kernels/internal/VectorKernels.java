package org.maml4j.kernels.internal;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API. Only {@link VectorSupport} may load this class. */
final class VectorKernels implements Kernels {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private VectorKernels() {}

  /** Returns the interface, so that verifying a caller does not load this class. */
  static Kernels create() {
    return new VectorKernels();
  }

  @Override
  public void multiply(MatrixProduct p) {
    if (p.sparse) {
      SparseTiles.multiply(p);
      return;
    }
    // Only AVX-512 has the registers for a wide tile.
    int wide = LANES == 16 ? p.columns / (4 * LANES) * (4 * LANES) : 0;
    for (int row = 0; row < p.rows; row += VectorTiles.ROWS) {
      for (int column = 0; column < p.columns; column += (column < wide ? 4 : 2) * LANES) {
        for (int run = 0; run < p.runs; run++) {
          if (column < wide) {
            VectorTiles.wide(p, row, column, run);
          } else if (p.transposed) {
            VectorTiles.transposed(p, row, column, run);
          } else {
            VectorTiles.narrow(p, row, column, run);
          }
        }
      }
    }
  }

  @Override
  public void transform(
      Transform kind, Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt) {
    switch (kind) {
      case INPUT -> VectorTransforms.input(walk, from, fromAt, to, toAt);
      case OUTPUT -> VectorTransforms.output(walk, from, fromAt, to, toAt);
      case GRADIENT -> VectorTransforms.gradient(walk, from, fromAt, to, toAt);
    }
  }

  @Override
  public void sums(float[] u, float[] v, int at, int rows, int channels, float[] sums) {
    for (int c = 0; c < channels; c += LANES) {
      FloatVector s = FloatVector.fromArray(SPECIES, sums, c);
      FloatVector t = FloatVector.fromArray(SPECIES, sums, channels + c);
      FloatVector plain = FloatVector.zero(SPECIES);
      FloatVector product = plain;
      for (int i = at + c; i < at + rows * channels; i += channels) {
        FloatVector x = FloatVector.fromArray(SPECIES, u, i).sub(s);
        plain = plain.add(x);
        product = x.fma(FloatVector.fromArray(SPECIES, v, i).sub(t), product);
      }
      int first = 2 * channels + c;
      int second = first + channels;
      plain.add(FloatVector.fromArray(SPECIES, sums, first)).intoArray(sums, first);
      product.add(FloatVector.fromArray(SPECIES, sums, second)).intoArray(sums, second);
    }
  }

  @Override
  @SuppressWarnings("checkstyle:ParameterNumber")
  public void combine(
      float[] out,
      float[] u,
      float[] v,
      int at,
      int rows,
      int channels,
      float[] terms,
      boolean rectify) {
    FloatVector floor = FloatVector.broadcast(SPECIES, rectify ? 0 : Float.NEGATIVE_INFINITY);
    for (int i = at, c = 0; i < at + rows * channels; i += LANES) {
      FloatVector y = FloatVector.fromArray(SPECIES, terms, 2 * channels + c);
      y =
          FloatVector.fromArray(SPECIES, v, i)
              .fma(FloatVector.fromArray(SPECIES, terms, channels + c), y);
      y = FloatVector.fromArray(SPECIES, u, i).fma(FloatVector.fromArray(SPECIES, terms, c), y);
      y.blend(floor, y.lt(floor)).intoArray(out, i);
      c = c + LANES == channels ? 0 : c + LANES;
    }
  }

  @Override
  public void gate(float[] u, float[] y, int at, int length) {
    FloatVector zero = FloatVector.zero(SPECIES);
    for (int i = at; i < at + length; i += LANES) {
      VectorMask<Float> open = zero.lt(FloatVector.fromArray(SPECIES, y, i));
      zero.blend(FloatVector.fromArray(SPECIES, u, i), open).intoArray(u, i);
    }
  }

  @Override
  public void scale(float[] u, float[] y, int length, float positive, float otherwise) {
    FloatVector zero = FloatVector.zero(SPECIES);
    FloatVector above = FloatVector.broadcast(SPECIES, positive);
    FloatVector below = FloatVector.broadcast(SPECIES, otherwise);
    for (int i = 0; i < length; i += LANES) {
      VectorMask<Float> open = zero.lt(FloatVector.fromArray(SPECIES, y, i));
      FloatVector.fromArray(SPECIES, u, i).mul(below.blend(above, open)).intoArray(u, i);
    }
  }

  @Override
  public void add(float[] y, int yAt, float scale, float[] x, int xAt, int length) {
    FloatVector factor = FloatVector.broadcast(SPECIES, scale);
    for (int i = 0; i < length; i += LANES) {
      FloatVector.fromArray(SPECIES, x, xAt + i)
          .fma(factor, FloatVector.fromArray(SPECIES, y, yAt + i))
          .intoArray(y, yAt + i);
    }
  }

  @Override
  public void pool(
      FeatureMap grid, float[] z, int zAt, float[] signs, float[] pooled, float[] places, int at) {
    int channels = grid.channels();
    int below = grid.row();
    int end = at + grid.width() / 2 * channels;
    FloatVector zero = FloatVector.zero(SPECIES);
    FloatVector one = FloatVector.broadcast(SPECIES, 1f);
    FloatVector two = one.add(one);
    for (int c = 0; c < channels; c += LANES) {
      FloatVector sign = FloatVector.fromArray(SPECIES, signs, c);
      for (int i = zAt + c, j = at + c; j < end; i += 2 * channels, j += channels) {
        FloatVector z0 = FloatVector.fromArray(SPECIES, z, i);
        FloatVector z1 = FloatVector.fromArray(SPECIES, z, i + channels);
        FloatVector z2 = FloatVector.fromArray(SPECIES, z, i + below);
        FloatVector z3 = FloatVector.fromArray(SPECIES, z, i + below + channels);
        VectorMask<Float> second = z0.mul(sign).lt(z1.mul(sign));
        VectorMask<Float> fourth = z2.mul(sign).lt(z3.mul(sign));
        FloatVector upper = z0.blend(z1, second);
        FloatVector lower = z2.blend(z3, fourth);
        VectorMask<Float> down = upper.mul(sign).lt(lower.mul(sign));
        upper.blend(lower, down).intoArray(pooled, j);
        zero.blend(one, second).blend(zero.blend(one, fourth).add(two), down).intoArray(places, j);
      }
    }
  }

  @Override
  public void pick(FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at) {
    int channels = grid.channels();
    int below = grid.row();
    int end = at + grid.width() / 2 * channels;
    FloatVector one = FloatVector.broadcast(SPECIES, 1f);
    FloatVector two = one.add(one);
    FloatVector three = two.add(one);
    for (int c = 0; c < channels; c += LANES) {
      for (int i = zAt + c, j = at + c; j < end; i += 2 * channels, j += channels) {
        FloatVector place = FloatVector.fromArray(SPECIES, places, j);
        FloatVector.fromArray(SPECIES, z, i)
            .blend(FloatVector.fromArray(SPECIES, z, i + channels), place.eq(one))
            .blend(FloatVector.fromArray(SPECIES, z, i + below), place.eq(two))
            .blend(FloatVector.fromArray(SPECIES, z, i + below + channels), place.eq(three))
            .intoArray(pooled, j);
      }
    }
  }

  @Override
  public void unpool(
      FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at, boolean add) {
    int channels = grid.channels();
    int end = at + grid.width() / 2 * channels;
    float[] base = add ? z : MatrixProduct.ZERO;
    int mask = add ? -1 : 0;
    FloatVector zero = FloatVector.zero(SPECIES);
    for (int place = 0; place < 4; place++) {
      FloatVector here = FloatVector.broadcast(SPECIES, (float) place);
      int first = zAt + place / 2 * grid.row() + place % 2 * channels;
      for (int c = 0; c < channels; c += LANES) {
        for (int i = first + c, j = at + c; j < end; i += 2 * channels, j += channels) {
          VectorMask<Float> chosen = FloatVector.fromArray(SPECIES, places, j).eq(here);
          zero.blend(FloatVector.fromArray(SPECIES, pooled, j), chosen)
              .add(FloatVector.fromArray(SPECIES, base, i & mask))
              .intoArray(z, i);
        }
      }
    }
  }

  @Override
  public void adam(float[] w, float[] g, float[] m, float[] v, int at, int length, AdamStep step) {
    for (int i = at; i < at + length; i += LANES) {
      FloatVector gradient = FloatVector.fromArray(SPECIES, g, i);
      FloatVector mean = FloatVector.fromArray(SPECIES, m, i);
      mean = gradient.sub(mean).mul(step.share1()).add(mean);
      FloatVector square =
          FloatVector.fromArray(SPECIES, v, i)
              .mul(step.beta2())
              .add(gradient.mul(step.share2()).mul(gradient));
      mean.intoArray(m, i);
      square.intoArray(v, i);
      FloatVector.fromArray(SPECIES, w, i)
          .sub(mean.mul(step.size()).div(square.sqrt().add(step.epsilon())))
          .intoArray(w, i);
    }
  }
}
