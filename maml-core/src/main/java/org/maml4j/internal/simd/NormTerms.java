package org.maml4j.internal.simd;

import java.util.Arrays;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * The part of batch norm that is one number for each channel. Each pass turns {@link ChannelSums}
 * into the terms of a {@link Kernels#combine}.
 *
 * <p>With {@code r = 1 / σ} and {@code a = γ r}, the output is {@code a (z − μ) + β}. Over m
 * values, with {@code s₀ = Σ dy} and {@code s₁ = Σ dy (z − μ)}, the gradient is {@code a dy + c (z
 * − μ) − a s₀ / m}, where {@code c = −a r² s₁ / m}. The rest is the tangent of these, marked by a
 * t. Given statistics are those of infinitely many other values, so nothing flows through them.
 */
final class NormTerms {
  private final Place place;
  private final int n;
  private final float[] weights;
  private final boolean given;
  private final float count;
  private final float[] mean;
  private final float[] r;
  private final float[] a;
  private float[] backwardSums;
  private float[] tMean;
  private float[] tr;
  private float[] ta;

  /**
   * A norm's padded channels, where its γ and β lie, and its epsilon.
   *
   * @param bias where that of the filter before it lies, or −1. The filter leaves it out, since it
   *     cancels unless statistics are given
   */
  record Place(String name, int channels, int bias, int scale, int shift, float epsilon) {

    private float biasIn(float[] weights, int channel) {
      return bias < 0 ? 0 : weights[bias + channel];
    }

    /**
     * Turns sums, over {@code count} values, into the mean and unbiased variance of {@code values}.
     */
    float[] moments(Scope scope, float[] weights, float[] sums, int count, int values) {
      float[] moments = scope.take(2L * channels);
      for (int i = 0; i < channels; i++) {
        float offset = sums[2 * channels + i] / count;
        float variance = Math.max(0, sums[3 * channels + i] / count - offset * offset);
        moments[i] = sums[i] + offset + biasIn(weights, i);
        moments[channels + i] = values > 1 ? variance * values / (values - 1) : 1;
      }
      return moments;
    }
  }

  /** Takes the sums of {@code z} and its square over {@code count} values, both about one shift. */
  NormTerms(Scope scope, Place place, float[] weights, float[] sums, int count) {
    this(scope, place, weights, sums, count, false);
  }

  private NormTerms(
      Scope scope, Place place, float[] weights, float[] sums, int values, boolean given) {
    this.place = place;
    this.n = place.channels;
    this.weights = weights;
    this.given = given;
    this.count = given ? Float.POSITIVE_INFINITY : (float) values;
    this.mean = scope.take(n);
    this.r = scope.take(n);
    this.a = scope.take(n);
    for (int i = 0; i < n; i++) {
      float offset = sums[2 * n + i] / values;
      float variance = Math.max(0, sums[3 * n + i] / values - offset * offset);
      mean[i] = sums[i] + offset;
      // An overflowing variance would otherwise give a plain 0.
      r[i] = 1 / (float) Math.sqrt(variance + place.epsilon) + 0 * variance;
      a[i] = weights[place.scale + i] * r[i];
    }
    backwardSums = sums;
    tMean = mean;
    tr = r;
    ta = a;
  }

  /** Takes a constant mean and variance, {@code [2][channel]}. */
  static NormTerms given(Scope scope, Place place, float[] weights, float[] moments) {
    int n = place.channels;
    float[] sums = ChannelSums.start(scope, n);
    for (int i = 0; i < n; i++) {
      sums[i] = moments[i] - place.biasIn(weights, i);
      sums[3 * n + i] = moments[n + i];
    }
    return new NormTerms(scope, place, weights, sums, 1, true);
  }

  /** Moves sums about zero to a given mean, or to its tangent. Others are centred already. */
  float[] centred(float[] sums, boolean tangent) {
    for (int i = 0; given && i < n; i++) {
      sums[3 * n + i] -= (tangent ? tMean : mean)[i] * sums[2 * n + i];
    }
    return sums;
  }

  /** Returns the terms that leave {@code u} as it is. */
  static float[] identity(Scope scope, int channels) {
    float[] terms = scope.filled(3L * channels, 0);
    Arrays.fill(terms, 0, channels, 1);
    return terms;
  }

  /** Starts on sums whose second factor is {@code z − μ}. */
  float[] aboutMean(Scope scope) {
    return about(scope, mean);
  }

  /** Starts on sums whose second factor is the tangent of that. */
  float[] aboutTangentMean(Scope scope) {
    return about(scope, tMean);
  }

  private float[] about(Scope scope, float[] shift) {
    float[] sums = ChannelSums.start(scope, n);
    System.arraycopy(shift, 0, sums, n, n);
    return sums;
  }

  /** Returns the terms that make the output of {@code z}. */
  float[] forward(Scope scope) {
    float[] terms = direct(scope);
    for (int i = 0; i < n; i++) {
      terms[2 * n + i] = weights[place.shift + i] - a[i] * mean[i];
    }
    return terms;
  }

  /** Returns the terms that make {@code a dy}. */
  float[] direct(Scope scope) {
    float[] terms = scope.filled(3L * n, 0);
    System.arraycopy(a, 0, terms, 0, n);
    return terms;
  }

  /**
   * Adds the gradient of γ and β, and returns the terms that make the rest of dz from {@code z}.
   */
  float[] backward(Scope scope, float[] sums, float[] gradient) {
    backwardSums = sums;
    float[] terms = scope.filled(3L * n, 0);
    for (int i = 0; i < n; i++) {
      float s0 = sums[2 * n + i];
      float s1 = sums[3 * n + i];
      gradient[place.shift + i] += s0;
      gradient[place.scale + i] += r[i] * s1;
      if (given && place.bias >= 0) {
        gradient[place.bias + i] += a[i] * s0;
      }
      terms[i] = -a[i] * r[i] * r[i] * s1 / count;
      terms[2 * n + i] = -a[i] * s0 / count - terms[i] * mean[i];
    }
    return terms;
  }

  /** Takes the sums of {@code tz}, and returns the terms that make the tangent of tz and z. */
  float[] tangent(Scope scope, float[] sums, float[] v) {
    tMean = scope.take(n);
    tr = scope.take(n);
    ta = scope.take(n);
    for (int i = 0; i < n; i++) {
      tMean[i] = given ? -place.biasIn(v, i) : sums[2 * n + i] / count;
      tr[i] = -r[i] * r[i] * r[i] * sums[3 * n + i] / count;
      ta[i] = v[place.scale + i] * r[i] + weights[place.scale + i] * tr[i];
    }
    float[] terms = tangentDirect(scope);
    for (int i = 0; i < n; i++) {
      terms[2 * n + i] = v[place.shift + i] - a[i] * tMean[i] - ta[i] * mean[i];
    }
    return terms;
  }

  /** Returns the terms that make the tangent of {@code a dy} from tdy and dy. */
  float[] tangentDirect(Scope scope) {
    float[] terms = direct(scope);
    System.arraycopy(ta, 0, terms, n, n);
    return terms;
  }

  /**
   * The tangent of {@link #backward}, whose terms take z and tz.
   *
   * @param sums of tdy and z
   * @param cross of dy and tz
   */
  float[] tangentBackward(Scope scope, float[] sums, float[] cross, float[] product) {
    float[] terms = scope.take(3L * n);
    for (int i = 0; i < n; i++) {
      float s0 = backwardSums[2 * n + i];
      float s1 = backwardSums[3 * n + i];
      float ts0 = sums[2 * n + i];
      float ts1 = sums[3 * n + i] + cross[3 * n + i];
      product[place.shift + i] += ts0;
      product[place.scale + i] += tr[i] * s1 + r[i] * ts1;
      if (given && place.bias >= 0) {
        product[place.bias + i] += ta[i] * s0 + a[i] * ts0;
      }
      float c = -a[i] * r[i] * r[i] * s1 / count;
      float tc = -r[i] * ((ta[i] * r[i] + 2 * a[i] * tr[i]) * s1 + a[i] * r[i] * ts1) / count;
      terms[i] = tc;
      terms[n + i] = c;
      terms[2 * n + i] = -(ta[i] * s0 + a[i] * ts0) / count - tc * mean[i] - c * tMean[i];
    }
    return terms;
  }
}
