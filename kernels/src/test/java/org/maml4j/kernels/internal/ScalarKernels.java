package org.maml4j.kernels.internal;

import java.util.Arrays;

/** The kernels in plain loops: what the vector code must equal, bit for bit. */
public final class ScalarKernels implements Kernels {
  @Override
  public void multiply(MatrixProduct p) {
    float[] sums = new float[p.columns];
    for (int row = 0; row < p.rows; row++) {
      for (int run = 0; run < p.runs; run++) {
        Arrays.fill(sums, 0);
        for (int k = 0; k < p.depth; k++) {
          int element = p.transposed ? k * p.left.stride + row : row * p.left.stride + k;
          float left = p.left.values[p.left.at + run * p.left.step + element];
          int right = p.right.at + run * p.right.step + k * p.right.stride;
          // Padding is most of what tests multiply.
          for (int column = 0; left != 0 && column < sums.length; column++) {
            sums[column] = Math.fma(left, p.right.values[right + column], sums[column]);
          }
        }
        MatrixProduct.Operand start = run == 0 ? p.base : p.result;
        for (int column = 0; column < sums.length; column++) {
          float base =
              start.values == MatrixProduct.ZERO
                  ? 0
                  : start.values[start.at + row * start.stride + column];
          p.result.values[p.result.at + row * p.result.stride + column] = sums[column] + base;
        }
      }
    }
  }

  @Override
  public void transform(
      Transform kind, Transform.Walk walk, float[] from, int fromAt, float[] to, int toAt) {
    float[] d = new float[kind == Transform.GRADIENT ? 4 : 6];
    for (int group = 0; group < walk.groups(); group++) {
      for (int c = 0; c < walk.channels(); c++) {
        for (int i = 0; i < d.length; i++) {
          d[i] = from[fromAt + group * walk.fromNext() + i * walk.fromStep() + c];
        }
        float[] result = transformed(kind, d);
        for (int i = 0; i < result.length; i++) {
          to[toAt + group * walk.toNext() + i * walk.toStep() + c] = result[i];
        }
      }
    }
  }

  private static float[] transformed(Transform kind, float[] d) {
    return switch (kind) {
      case INPUT ->
          new float[] {
            4 * (d[0] - d[2]) + (d[4] - d[2]),
            (d[4] - 4 * d[2]) + (d[3] - 4 * d[1]),
            (d[4] - 4 * d[2]) - (d[3] - 4 * d[1]),
            (d[4] - d[2]) + 2 * (d[3] - d[1]),
            (d[4] - d[2]) - 2 * (d[3] - d[1]),
            (d[5] - d[3]) - 4 * (d[3] - d[1])
          };
      case OUTPUT ->
          new float[] {
            d[0] + (d[1] + d[2]) + (d[3] + d[4]),
            (d[1] - d[2]) + 2 * (d[3] - d[4]),
            (d[1] + d[2]) + 4 * (d[3] + d[4]),
            (d[1] - d[2]) + 8 * (d[3] - d[4]) + d[5]
          };
      case GRADIENT ->
          new float[] {
            d[0],
            (d[0] + d[2]) + (d[1] + d[3]),
            (d[0] + d[2]) - (d[1] + d[3]),
            (d[0] + 4 * d[2]) + (2 * d[1] + 8 * d[3]),
            (d[0] + 4 * d[2]) - (2 * d[1] + 8 * d[3]),
            d[3]
          };
    };
  }

  @Override
  public void sums(float[] u, float[] v, int at, int rows, int channels, float[] sums) {
    for (int c = 0; c < channels; c++) {
      float plain = 0;
      float product = 0;
      for (int row = 0; row < rows; row++) {
        float x = u[at + row * channels + c] - sums[c];
        plain += x;
        product = Math.fma(x, v[at + row * channels + c] - sums[channels + c], product);
      }
      sums[2 * channels + c] += plain;
      sums[3 * channels + c] += product;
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
    for (int i = 0; i < rows * channels; i++) {
      int c = i % channels;
      float y =
          Math.fma(
              u[at + i],
              terms[c],
              Math.fma(v[at + i], terms[channels + c], terms[2 * channels + c]));
      out[at + i] = rectify && y < 0 ? 0 : y;
    }
  }

  @Override
  public void gate(float[] u, float[] y, int at, int length) {
    for (int i = at; i < at + length; i++) {
      u[i] = y[i] > 0 ? u[i] : 0;
    }
  }

  @Override
  public void scale(float[] u, float[] y, int length, float positive, float otherwise) {
    for (int i = 0; i < length; i++) {
      u[i] *= y[i] > 0 ? positive : otherwise;
    }
  }

  @Override
  public void add(float[] y, int yAt, float scale, float[] x, int xAt, int length) {
    for (int i = 0; i < length; i++) {
      y[yAt + i] = Math.fma(x[xAt + i], scale, y[yAt + i]);
    }
  }

  /** Returns where one of the four values behind a pooled one lies. */
  private static int source(FeatureMap grid, int pooled, int place) {
    int column = 2 * (pooled / grid.channels()) + place % 2;
    return place / 2 * grid.row() + column * grid.channels() + pooled % grid.channels();
  }

  @Override
  public void pool(
      FeatureMap grid, float[] z, int zAt, float[] signs, float[] pooled, float[] places, int at) {
    for (int i = 0; i < grid.pooled().row(); i++) {
      float sign = signs[i % grid.channels()];
      int best = 0;
      for (int place = 1; place < 4; place++) {
        if (sign * z[zAt + source(grid, i, place)] > sign * z[zAt + source(grid, i, best)]) {
          best = place;
        }
      }
      places[at + i] = best;
    }
    pick(grid, z, zAt, pooled, places, at);
  }

  @Override
  public void pick(FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at) {
    for (int i = 0; i < grid.pooled().row(); i++) {
      pooled[at + i] = z[zAt + source(grid, i, (int) places[at + i])];
    }
  }

  @Override
  public void unpool(
      FeatureMap grid, float[] z, int zAt, float[] pooled, float[] places, int at, boolean add) {
    for (int i = 0; i < grid.pooled().row(); i++) {
      for (int place = 0; place < 4; place++) {
        int j = zAt + source(grid, i, place);
        z[j] = (places[at + i] == place ? pooled[at + i] : 0) + (add ? z[j] : 0);
      }
    }
  }

  @Override
  public void adam(float[] w, float[] g, float[] m, float[] v, int at, int length, AdamStep step) {
    for (int i = at; i < at + length; i++) {
      m[i] += (g[i] - m[i]) * step.share1();
      v[i] = v[i] * step.beta2() + g[i] * step.share2() * g[i];
      w[i] -= m[i] * step.size() / ((float) Math.sqrt(v[i]) + step.epsilon());
    }
  }
}
