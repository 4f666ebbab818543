package org.maml4j.internal.simd;

import java.util.Arrays;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.MatrixProduct;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * The first convolution with its norm, and then perhaps a ReLU and pooling.
 *
 * <p>With the patches' mean m and covariance C, a filter w has the mean {@code m · w} and the
 * variance {@code w · C w}. So the norm folds into the weights, and the layer's large output is
 * pooled two rows at a time without ever being stored. Likewise, the gradient is {@code a G + c C
 * w}, where G is that of the folded weights for centred patches, and a and c are as in {@link
 * NormTerms}.
 */
record StemLayer(Patches patches, int at, NormTerms.Place place, boolean rectify, boolean pools)
    implements SimdLayer {
  FeatureMap out() {
    FeatureMap full = patches.out(place.channels());
    return pools ? full.pooled() : full;
  }

  @Override
  public int floats() {
    return out().size();
  }

  @Override
  public Pass forward(Call call, float[] strips) {
    return new StemPass(call, strips);
  }

  /** Small matrices are {@code [depth + 1][channel]}: a value for each tap, and then the bias. */
  private final class StemPass implements Pass {
    private final Call call;
    private final Kernels kernels;
    private final int channels = place.channels();
    private final int depth = patches.depth();
    private final int bias = depth * channels;
    private final FeatureMap full = patches.out(channels);
    private final FeatureMap out = out();
    private final float[] strips;
    private final float[] w;

    /** {@code C w}, and then {@code m · w}. */
    private final float[] cw;

    private final NormTerms norm;
    private final float[] y;
    private final float[] places;
    private float[] g;
    private float[] tw;
    private float[] tcw;

    StemPass(Call call, float[] strips) {
      Scope scope = call.scope();
      this.call = call;
      this.kernels = scope.kernels();
      this.strips = strips;
      this.w = filters(scope, call.weights());
      this.cw = timesMoments(scope, call.inputs().moments(), w);
      this.y = scope.take(call.examples(), out);
      this.places = pools ? scope.take(call.examples(), out) : y;
      float[] given = call.context().given(place.name());
      this.norm =
          given == null
              ? new NormTerms(scope, place, call.weights(), statistics(cw), 1)
              : NormTerms.given(scope, place, call.weights(), given);
      if (call.context().observes()) {
        observe(scope);
      }
      apply(scope, mixed(scope, norm.forward(scope), w, w), y);
      g = w;
      tw = w;
      tcw = cw;
    }

    /** Returns the output's mean and variance as the sums of one value. */
    private float[] statistics(float[] products) {
      float[] sums = dots(call.scope(), w, products);
      System.arraycopy(products, bias, sums, 0, channels);
      Arrays.fill(sums, 2 * channels, 3 * channels, 0);
      return sums;
    }

    private void observe(Scope scope) {
      float[] sums = statistics(timesMoments(scope, call.inputs().momentsOfAll(scope, patches), w));
      for (int tap = 0; tap < depth; tap++) {
        float offset = call.inputs().offset(tap % patches.image().channels());
        kernels.add(sums, 0, offset, w, tap * channels, channels);
      }
      int values = call.examples() * full.positions();
      call.context().observe(place.name(), place.moments(scope, call.weights(), sums, 1, values));
    }

    private float[] filters(Scope scope, float[] weights) {
      float[] filters = scope.take(bias);
      System.arraycopy(weights, at, filters, 0, bias);
      return filters;
    }

    private float[] timesMoments(Scope scope, float[] moments, float[] filters) {
      float[] result = scope.take((long) bias + channels);
      scope
          .product(depth + 1, depth, channels)
          .left(moments, 0, Kernels.pad(depth))
          .right(filters, 0, channels)
          .into(result, 0, channels);
      return result;
    }

    /** Returns sums whose totals are u's bias, and each channel's {@code u · v}. */
    private float[] dots(Scope scope, float[] v, float[] u) {
      float[] sums = ChannelSums.start(scope, channels);
      kernels.sums(u, v, 0, depth, channels, sums);
      System.arraycopy(u, bias, sums, 2 * channels, channels);
      return sums;
    }

    /** Combines two matrices, with the terms' constant as the bias. */
    private float[] mixed(Scope scope, float[] terms, float[] u, float[] v) {
      float[] result = scope.take((long) bias + channels);
      System.arraycopy(terms, 2 * channels, result, bias, channels);
      Arrays.fill(terms, 2 * channels, 3 * channels, 0);
      kernels.combine(result, u, v, 0, depth, channels, terms, false);
      return result;
    }

    /** Computes the output or, into another array, its tangent. */
    private void apply(Scope outer, float[] folded, float[] result) {
      try (Scope scope = outer.scope()) {
        float[] band = scope.take(2L * full.row());
        float[] identity = NormTerms.identity(scope, channels);
        for (int e = 0; e < call.examples(); e++) {
          for (int row = 0; row < out.height(); row++) {
            int to = e * out.size() + row * out.row();
            if (pools) {
              convolve(scope, folded, e, 2 * row).into(band, 0, channels);
              convolve(scope, folded, e, 2 * row + 1).into(band, full.row(), channels);
              if (result == y) {
                kernels.pool(full, band, 0, identity, y, places, to);
              } else {
                kernels.pick(full, band, 0, result, places, to);
              }
            } else {
              convolve(scope, folded, e, row).into(result, to, channels);
            }
            if (rectify && result == y) {
              kernels.combine(y, y, y, to, out.width(), channels, identity, true);
            } else if (rectify) {
              kernels.gate(result, y, to, out.row());
            }
          }
        }
      }
    }

    private MatrixProduct convolve(Scope scope, float[] folded, int example, int row) {
      return scope
          .product(full.width(), depth, channels)
          .left(strips, example * patches.length() + row * patches.strip(), patches.step())
          .right(folded, 0, channels)
          .plus(folded, bias, 0);
    }

    /** Returns the folded weights' gradient G. */
    private float[] foldedGradient(Scope scope, float[] dy) {
      float[] result = scope.filled((long) bias + channels, 0);
      float[] sums = ChannelSums.start(scope, channels);
      float[] band = scope.filled(2L * full.row(), 0);
      // Rows of the output at a time: few enough to stay in the first cache.
      int most = pools ? 1 : Math.max(1, 4096 / out.row());
      for (int e = 0; e < call.examples(); e++) {
        for (int row = 0; row < out.height(); row += most) {
          int rows = Math.min(most, out.height() - row);
          int from = e * out.size() + row * out.row();
          if (rectify) {
            kernels.gate(dy, y, from, rows * out.row());
          }
          kernels.sums(dy, dy, from, rows * out.width(), channels, sums);
          if (pools) {
            kernels.unpool(full, band, 0, dy, places, from, false);
          }
          scope
              .product(depth, full.width(), channels)
              .leftTransposed(
                  strips,
                  e * patches.length() + (pools ? 2 : 1) * row * patches.strip(),
                  patches.step())
              .right(pools ? band : dy, pools ? 0 : from, channels)
              .runs(pools ? 2 : rows, patches.strip(), full.row())
              .into(result, 0, channels, true);
        }
      }
      System.arraycopy(sums, 2 * channels, result, bias, channels);
      for (int tap = 0; tap < depth; tap++) {
        float mean = call.inputs().moments()[depth * Kernels.pad(depth) + tap];
        kernels.add(result, tap * channels, -mean, result, bias, channels);
      }
      return result;
    }

    @Override
    public float[] output() {
      return y;
    }

    @Override
    public float[] backward(float[] dy, Back back) {
      Scope scope = call.scope();
      float[] gradient = back.gradient();
      g = foldedGradient(scope, dy);
      float[] terms = norm.backward(scope, norm.centred(dots(scope, w, g), false), gradient);
      kernels.add(gradient, at, 1, mixed(scope, norm.direct(scope), g, g), 0, bias);
      kernels.add(gradient, at, 1, mixed(scope, terms, cw, cw), 0, bias);
      return dy;
    }

    @Override
    public float[] tangent(Scope scope, float[] tx, float[] v) {
      tw = filters(scope, v);
      tcw = timesMoments(scope, call.inputs().moments(), tw);
      float[] ty = scope.take(call.examples(), out);
      apply(scope, mixed(scope, norm.tangent(scope, dots(scope, w, tcw), v), tw, w), ty);
      return ty;
    }

    @Override
    public float[] tangentBackward(Scope scope, float[] tdy, Back back) {
      float[] product = back.gradient();
      float[] tg = foldedGradient(scope, tdy);
      float[] terms =
          norm.tangentBackward(
              scope,
              norm.centred(dots(scope, w, tg), false),
              norm.centred(dots(scope, tw, g), true),
              product);
      kernels.add(product, at, 1, mixed(scope, norm.tangentDirect(scope), tg, g), 0, bias);
      kernels.add(product, at, 1, mixed(scope, terms, cw, tcw), 0, bias);
      return tdy;
    }
  }
}
