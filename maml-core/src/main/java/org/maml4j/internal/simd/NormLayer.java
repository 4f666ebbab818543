package org.maml4j.internal.simd;

import java.util.Arrays;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * Batch norm, and then perhaps a ReLU and pooling. Both keep the order of a channel's values, or
 * reverse it with γ, so the layer pools first and normalises only a quarter. It may overwrite its
 * input.
 */
record NormLayer(FeatureMap in, NormTerms.Place place, boolean rectify, boolean pools)
    implements SimdLayer {
  FeatureMap out() {
    return pools ? in.pooled() : in;
  }

  @Override
  public int floats() {
    return out().size();
  }

  @Override
  public Pass forward(Call call, float[] z) {
    return new NormPass(call, z);
  }

  private final class NormPass implements Pass {
    private final Call call;
    private final Kernels kernels;
    private final int channels = in.channels();
    private final FeatureMap out = out();

    /** The rows of the output, and the leading rows of z that give the statistics. */
    private final int rows;

    private final int measured;
    private final NormTerms norm;
    private final float[] z;
    private final float[] pooled;
    private final float[] places;
    private final float[] y;
    private float[] dy;
    private float[] tz;
    private float[] tPooled;

    NormPass(Call call, float[] z) {
      Scope scope = call.scope();
      this.call = call;
      this.kernels = scope.kernels();
      this.rows = call.examples() * out.positions();
      float[] given = call.context().given(place.name());
      this.measured = (given == null ? call.inputs().measured() : call.examples()) * in.positions();
      this.z = z;
      this.pooled = pools ? scope.take(call.examples(), out) : z;
      this.places = pools ? scope.take(call.examples(), out) : z;
      this.y = scope.take(call.examples(), out);
      float[] sums = nearMean();
      float[] signs = scope.take(channels);
      for (int i = 0; pools && i < channels; i++) {
        signs[i] = Math.signum(call.weights()[place.scale() + i]);
      }
      // An image at a time, so that it is read from memory once.
      for (int e = 0; e < call.examples(); e += together()) {
        int count = Math.min(together() * in.positions(), measured - e * in.positions());
        ChannelSums.add(scope, z, z, e * in.size(), given == null ? count : 0, channels, sums);
        for (int row = 0; pools && row < out.height(); row++) {
          kernels.pool(in, z, above(e, row), signs, pooled, places, at(e, row));
        }
      }
      this.norm =
          given == null
              ? new NormTerms(scope, place, call.weights(), sums, measured)
              : NormTerms.given(scope, place, call.weights(), given);
      if (call.context().observes()) {
        int all = call.examples() * in.positions();
        int summed = given == null ? measured : 0;
        float[] whole = scope.copy(sums, 4 * channels);
        ChannelSums.add(scope, z, z, summed * channels, all - summed, channels, whole);
        call.context().observe(place.name(), place.moments(scope, call.weights(), whole, all, all));
      }
      kernels.combine(y, pooled, pooled, 0, rows, channels, norm.forward(scope), rectify);
      dy = y;
      tz = z;
      tPooled = pooled;
    }

    /**
     * Starts on sums about the first values' mean, so that the variance suffers no cancellation.
     */
    private float[] nearMean() {
      int first = Math.min(ChannelSums.BLOCK, measured);
      float[] sums = ChannelSums.start(call.scope(), channels);
      kernels.sums(z, z, 0, first, channels, sums);
      for (int i = 0; i < channels; i++) {
        sums[i] = sums[2 * channels + i] / first;
      }
      System.arraycopy(sums, 0, sums, channels, channels);
      Arrays.fill(sums, 2 * channels, 4 * channels, 0);
      return sums;
    }

    private int together() {
      return pools ? 1 : call.examples();
    }

    private int at(int example, int row) {
      return example * out.size() + row * out.row();
    }

    private int above(int example, int row) {
      return example * in.size() + 2 * row * in.row();
    }

    private float[] gated(float[] values) {
      if (rectify) {
        kernels.gate(values, y, 0, rows * channels);
      }
      return values;
    }

    private float[] summed(float[] u, float[] v, int count, float[] sums) {
      ChannelSums.add(call.scope(), u, v, 0, count, channels, sums);
      return sums;
    }

    @Override
    public float[] output() {
      return y;
    }

    @Override
    public float[] backward(float[] outer, Back back) {
      Scope scope = call.scope();
      dy = gated(outer);
      float[] terms =
          norm.backward(scope, summed(dy, pooled, rows, norm.aboutMean(scope)), back.gradient());
      float[] dz = back.last() ? z : scope.take(call.examples(), in);
      try (Scope brief = scope.scope()) {
        float[] direct = back.last() ? dy : brief.take(call.examples(), out);
        kernels.combine(direct, dy, dy, 0, rows, channels, norm.direct(brief), false);
        return spread(direct, terms, z, dz);
      }
    }

    @Override
    public float[] tangent(Scope scope, float[] tx, float[] v) {
      tz = tx;
      tPooled = pools ? scope.take(call.examples(), out) : tz;
      for (int e = 0; pools && e < call.examples(); e++) {
        for (int row = 0; row < out.height(); row++) {
          kernels.pick(in, tz, above(e, row), tPooled, places, at(e, row));
        }
      }
      float[] terms = norm.tangent(scope, summed(tz, z, measured, norm.aboutMean(scope)), v);
      float[] ty = scope.take(call.examples(), out);
      kernels.combine(ty, tPooled, pooled, 0, rows, channels, terms, false);
      return gated(ty);
    }

    @Override
    public float[] tangentBackward(Scope scope, float[] tdy, Back back) {
      float[] sums = summed(gated(tdy), pooled, rows, norm.aboutMean(scope));
      float[] cross = summed(dy, tPooled, rows, norm.aboutTangentMean(scope));
      kernels.combine(tdy, tdy, dy, 0, rows, channels, norm.tangentDirect(scope), false);
      return spread(tdy, norm.tangentBackward(scope, sums, cross, back.gradient()), tz, tz);
    }

    /** Sets dz to what comes through the statistics, plus what comes straight from the output. */
    private float[] spread(float[] direct, float[] terms, float[] second, float[] dz) {
      Arrays.fill(dz, measured * channels, call.examples() * in.size(), 0);
      for (int e = 0; e < call.examples(); e += together()) {
        int count = Math.min(together() * in.positions(), measured - e * in.positions());
        kernels.combine(dz, z, second, e * in.size(), count, channels, terms, false);
        for (int row = 0; pools && row < out.height(); row++) {
          kernels.unpool(in, dz, above(e, row), direct, places, at(e, row), true);
        }
      }
      if (!pools) {
        kernels.add(dz, 0, 1, direct, 0, rows * channels);
      }
      return dz;
    }
  }
}
