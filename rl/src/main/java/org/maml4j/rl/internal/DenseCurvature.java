package org.maml4j.rl.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Softmax;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Matrices;
import org.maml4j.kernels.internal.MatrixProduct;
import org.maml4j.kernels.internal.Workspace;

/**
 * Products with the Hessian of a batch's policy-gradient loss, or with its Fisher matrix, by
 * Pearlmutter's tangent passes. It keeps the passes that all vectors share.
 */
final class DenseCurvature {
  /** So many steps go through at a time, so that their tangents stay in the second cache. */
  private static final int WIDTH = 128;

  private final DensePolicy policy;
  private final Recordings played;
  private final double @Nullable [] advantages;
  private final float[][] matrices;
  private final int depth;
  private final int size;
  private final List<Block> blocks = new ArrayList<>();

  /** A Gaussian's 1 / σ², or each step's probabilities. */
  private final double[] spread;

  /**
   * Some steps, by layer.
   *
   * @param inputsByStep the transposed values, padded
   * @param slopesByStep the transposed slopes
   * @param slopes the loss's derivative by each layer's outputs; none for a Fisher matrix
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Block(
      int first,
      int count,
      float[][] values,
      float[][] inputsByStep,
      float[][] slopes,
      float[][] slopesByStep) {}

  /** Takes the advantages for a Hessian, and none for a Fisher matrix. */
  DenseCurvature(
      DensePolicy policy, double[] weights, Recordings played, double @Nullable [] advantages) {
    this.policy = policy;
    this.played = played;
    this.advantages = advantages;
    this.matrices = policy.matrices(weights);
    this.depth = policy.depth();
    this.size = played.space().size();
    double[] drawn = played.distributions();
    this.spread =
        played.space().isDiscrete()
            ? IntStream.range(0, played.steps())
                .mapToObj(t -> Softmax.of(Arrays.copyOfRange(drawn, t * size, (t + 1) * size)))
                .flatMapToDouble(Arrays::stream)
                .toArray()
            : Arrays.stream(drawn, size, 2 * size).map(log -> StrictMath.exp(-2 * log)).toArray();
    Workspace.Scope scope = new Workspace(policy.kernels()).scope();
    for (int first = 0; first < played.steps(); first += WIDTH) {
      blocks.add(block(scope, first, Math.min(WIDTH, played.steps() - first)));
    }
  }

  private Block block(Workspace.Scope scope, int first, int count) {
    int seen = policy.columns(0) - 1;
    Block block =
        new Block(
            first,
            count,
            policy.values(WIDTH),
            new float[depth][],
            new float[depth][],
            new float[depth][]);
    double[] observations =
        Arrays.copyOfRange(played.observations(), first * seen, (first + count) * seen);
    policy.forward(scope, matrices, observations, block.values, WIDTH);
    for (int l = depth - 1; l >= 0; l--) {
      block.inputsByStep[l] = transposed(block.values[l], policy.columns(l));
      if (advantages != null && l > 0) {
        block.slopes[l] = DensePolicy.room(policy.outputs(l), WIDTH);
        if (l == depth - 1) {
          lastSlopes(block, advantages);
        } else {
          back(scope, l + 1, matrices, block.slopes[l + 1]).into(block.slopes[l], 0, WIDTH);
          policy.kernels().gate(block.slopes[l], block.values[l + 1], 0, policy.outputs(l) * WIDTH);
        }
        block.slopesByStep[l] = transposed(block.slopes[l], policy.outputs(l));
      }
    }
    return block;
  }

  private static float[] transposed(float[] values, int rows) {
    float[] byStep = DensePolicy.room(WIDTH, Kernels.pad(rows));
    Matrices.transpose(values, 0, rows, WIDTH, byStep, 0, Kernels.pad(rows));
    return byStep;
  }

  /** Starts on Wᵀ times the slopes of a layer's outputs, without the bias's row. */
  private MatrixProduct back(Workspace.Scope scope, int layer, float[][] weights, float[] slopes) {
    return scope
        .product(policy.columns(layer) - 1, policy.outputs(layer), WIDTH)
        .leftTransposed(weights[layer], 0, policy.columns(layer))
        .right(slopes, 0, WIDTH);
  }

  /** Returns an action less its mean. */
  private double gap(int t, int k) {
    return played.space().isDiscrete()
        ? (played.actions()[t] == k ? 1 : 0) - spread[t * size + k]
        : played.actions()[t * size + k] - played.distributions()[2 * t * size + k];
  }

  private void lastSlopes(Block block, double[] weights) {
    for (int k = 0; k < size; k++) {
      double precision = played.space().isDiscrete() ? 1 : spread[k];
      for (int i = 0, t = block.first; i < block.count; i++, t++) {
        block.slopes[depth - 1][k * WIDTH + i] =
            (float) (-weights[t] / played.steps() * gap(t, k) * precision);
      }
    }
  }

  double[] times(double[] vector) {
    Workspace.Scope scope = new Workspace(policy.kernels()).scope();
    float[][] change = policy.matrices(vector);
    float[][] tangents = new float[depth][];
    float[][] turns = new float[depth][];
    float[][] sums = new float[depth][];
    float[][] transposedSums = new float[depth][];
    for (int l = 0; l < depth; l++) {
      tangents[l] = DensePolicy.room(policy.outputs(l), WIDTH);
      turns[l] = DensePolicy.room(policy.outputs(l), WIDTH);
      sums[l] = DensePolicy.room(policy.outputs(l), Kernels.pad(policy.columns(l)));
      transposedSums[l] = DensePolicy.room(policy.columns(l), Kernels.pad(policy.outputs(l)));
    }
    double[] product = new double[vector.length];
    int deviations = policy.deviations();
    for (Block block : blocks) {
      forward(scope, block, change, tangents);
      if (played.space().isDiscrete()) {
        turnLogits(block, tangents[depth - 1], turns[depth - 1]);
      } else {
        turnMeans(block, tangents[depth - 1], turns[depth - 1], vector, product, deviations);
      }
      backward(scope, block, change, tangents, turns, sums, transposedSums);
    }
    for (int l = 0; l < depth; l++) {
      int[] places = policy.places(l);
      int columns = policy.columns(l);
      int stride = Kernels.pad(columns);
      int rows = Kernels.pad(policy.outputs(l));
      for (int row = 0, i = 0; row < policy.outputs(l); row++) {
        for (int column = 0; column < columns; column++) {
          product[places[i++]] =
              sums[l][row * stride + column] + transposedSums[l][column * rows + row];
        }
      }
    }
    return product;
  }

  /** The tangent of each layer's outputs: dW x + W dx, behind its ReLU. */
  private void forward(Workspace.Scope scope, Block block, float[][] change, float[][] tangents) {
    for (int l = 0; l < depth; l++) {
      int rows = policy.outputs(l);
      int columns = policy.columns(l);
      float[] y = tangents[l];
      scope
          .product(rows, columns, WIDTH)
          .left(change[l], 0, columns)
          .right(block.values[l], 0, WIDTH)
          .into(y, 0, WIDTH);
      if (l > 0) {
        scope
            .product(rows, columns - 1, WIDTH)
            .left(matrices[l], 0, columns)
            .right(tangents[l - 1], 0, WIDTH)
            .plus(y, 0, WIDTH)
            .into(y, 0, WIDTH);
      }
      if (l < depth - 1) {
        policy.kernels().gate(y, block.values[l + 1], 0, rows * WIDTH);
      }
    }
  }

  private double weight(int t) {
    return (advantages == null ? 1 : advantages[t]) / played.steps();
  }

  /** The tangent of the slopes by the logits: (diag p − ppᵀ) dz. */
  private void turnLogits(Block block, float[] tangent, float[] turn) {
    Arrays.fill(turn, 0);
    for (int i = 0, t = block.first; i < block.count; i++, t++) {
      double mean = 0;
      for (int k = 0; k < size; k++) {
        mean += spread[t * size + k] * tangent[k * WIDTH + i];
      }
      for (int k = 0; k < size; k++) {
        turn[k * WIDTH + i] =
            (float) (weight(t) * spread[t * size + k] * (tangent[k * WIDTH + i] - mean));
      }
    }
  }

  /** The same by the means, and the product's part for the log deviations. */
  private void turnMeans(
      Block block,
      float[] tangent,
      float[] turn,
      double[] vector,
      double[] product,
      int deviations) {
    Arrays.fill(turn, 0);
    for (int k = 0; k < size; k++) {
      double widening = vector[deviations + k];
      for (int i = 0, t = block.first; i < block.count; i++, t++) {
        // A Fisher matrix has the expectations: 0 for the gap, and σ² for its square.
        double gap = advantages == null ? 0 : gap(t, k);
        double squared = advantages == null ? 1 : gap * gap * spread[k];
        double moved = tangent[k * WIDTH + i] * spread[k];
        turn[k * WIDTH + i] = (float) (weight(t) * (moved + 2 * gap * spread[k] * widening));
        product[deviations + k] += 2 * weight(t) * (gap * moved + squared * widening);
      }
    }
  }

  /** Adds dδ xᵀ + δ dxᵀ to each layer's sums, and hands Wᵀ dδ + dWᵀ δ to the layer before. */
  private void backward(
      Workspace.Scope scope,
      Block block,
      float[][] change,
      float[][] tangents,
      float[][] turns,
      float[][] sums,
      float[][] transposedSums) {
    for (int l = depth - 1; l >= 0; l--) {
      int stride = Kernels.pad(policy.columns(l));
      scope
          .product(policy.outputs(l), WIDTH, stride)
          .left(turns[l], 0, WIDTH)
          .right(block.inputsByStep[l], 0, stride)
          .plus(sums[l], 0, stride)
          .into(sums[l], 0, stride);
      if (l == 0) {
        return;
      }
      float[] earlier = turns[l - 1];
      back(scope, l, matrices, turns[l]).into(earlier, 0, WIDTH);
      if (advantages != null) {
        int rows = Kernels.pad(policy.outputs(l));
        scope
            .product(policy.outputs(l - 1), WIDTH, rows)
            .left(tangents[l - 1], 0, WIDTH)
            .right(block.slopesByStep[l], 0, rows)
            .plus(transposedSums[l], 0, rows)
            .into(transposedSums[l], 0, rows);
        back(scope, l, change, block.slopes[l]).plus(earlier, 0, WIDTH).into(earlier, 0, WIDTH);
      }
      policy.kernels().gate(earlier, block.values[l], 0, policy.outputs(l - 1) * WIDTH);
    }
  }
}
