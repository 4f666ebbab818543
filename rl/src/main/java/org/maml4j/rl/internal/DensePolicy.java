package org.maml4j.rl.internal;

import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.maml4j.Network;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Policy;

/**
 * A policy of dense layers and ReLUs on our own kernels. Values are {@code [unit, step]}, so that
 * no width needs padding, and each has a last row of ones, which meets a weight matrix's bias
 * column.
 */
public final class DensePolicy {
  private final List<Dense> layers;
  private final FlatWeights flat;
  private final Environment.Actions space;
  private final Kernels kernels;

  /** Takes a policy that has no {@link #obstacle}. */
  public DensePolicy(Policy policy, Kernels kernels) {
    this.layers =
        ((Sequence) policy.network())
            .layers().stream().filter(Dense.class::isInstance).map(Dense.class::cast).toList();
    this.flat = FlatWeights.of(policy, DataType.FLOAT32);
    this.space = policy.actions();
    this.kernels = kernels;
  }

  /** Says why a network is not one of these. */
  public static Optional<String> obstacle(Network network) {
    List<Operation> body =
        network instanceof Sequence sequence
            ? sequence.stages().stream().filter(layer -> layer != Fixed.FLATTEN).toList()
            : List.of(Fixed.RELU);
    boolean alternates =
        body.size() % 2 == 0
            && IntStream.range(0, body.size())
                .allMatch(
                    i -> i % 2 == 0 ? body.get(i) instanceof Dense : body.get(i) == Fixed.RELU);
    return alternates ? Optional.empty() : Optional.of("the policy is not dense layers and ReLUs");
  }

  Kernels kernels() {
    return kernels;
  }

  int depth() {
    return layers.size();
  }

  int outputs(int layer) {
    return layers.get(layer).outputs();
  }

  /** Returns a layer's inputs, with the one for its bias. */
  int columns(int layer) {
    return layers.get(layer).inputs() + 1;
  }

  /** Returns where the log deviations lie in a vector of weights. */
  int deviations() {
    return flat.offset(Policy.LOG_DEVIATION);
  }

  /** Returns room for a matrix, and for what a product may read past it. */
  static float[] room(int rows, int columns) {
    return new float[rows * columns + Kernels.PANEL];
  }

  /** Returns each layer's {@code [output, input + 1]}. */
  float[][] matrices(double[] vector) {
    float[][] matrices = new float[depth()][];
    for (int l = 0; l < depth(); l++) {
      matrices[l] = room(outputs(l), columns(l));
      int[] places = places(l);
      for (int i = 0; i < places.length; i++) {
        matrices[l][i] = (float) vector[places[i]];
      }
    }
    return matrices;
  }

  /** Returns where each element of a layer's matrix lies in a vector of weights. */
  int[] places(int layer) {
    int weight = flat.offset(layers.get(layer).weight());
    int bias = flat.offset(layers.get(layer).bias());
    int columns = columns(layer);
    int[] places = new int[outputs(layer) * columns];
    for (int row = 0; row < outputs(layer); row++) {
      for (int column = 0; column < columns - 1; column++) {
        places[row * columns + column] = weight++;
      }
      places[(row + 1) * columns - 1] = bias + row;
    }
    return places;
  }

  /** Returns room for each layer's inputs and for the last outputs, of a padded number of steps. */
  float[][] values(int width) {
    float[][] values = new float[depth() + 1][];
    for (int l = 0; l < depth(); l++) {
      values[l] = room(columns(l), width);
      Arrays.fill(values[l], (columns(l) - 1) * width, columns(l) * width, 1);
    }
    values[depth()] = room(outputs(depth() - 1), width);
    return values;
  }

  /** Runs some rows of observations. */
  void forward(
      Workspace.Scope scope,
      float[][] matrices,
      double[] observations,
      float[][] values,
      int width) {
    int size = columns(0) - 1;
    for (int i = 0; i < observations.length; i++) {
      values[0][i % size * width + i / size] = (float) observations[i];
    }
    for (int l = 0; l < depth(); l++) {
      float[] y = values[l + 1];
      scope
          .product(outputs(l), columns(l), width)
          .left(matrices[l], 0, columns(l))
          .right(values[l], 0, width)
          .into(y, 0, width);
      if (l < depth() - 1) {
        kernels.gate(y, y, 0, outputs(l) * width);
      }
    }
  }

  /** Returns the policy at some weights, for one thread. */
  UnaryOperator<double[]> actor(double[] weights) {
    float[][] matrices = matrices(weights);
    Workspace.Scope scope = new Workspace(kernels).scope();
    Map<Integer, float[][]> rooms = new HashMap<>();
    int size = space.size();
    int row = space.isDiscrete() ? size : 2 * size;
    int deviations = deviations();
    return observations -> {
      int count = observations.length / (columns(0) - 1);
      int width = Kernels.pad(count);
      float[][] values = rooms.computeIfAbsent(width, this::values);
      forward(scope, matrices, observations, values, width);
      double[] distributions = new double[count * row];
      for (int i = 0; i < distributions.length; i++) {
        int k = i % row;
        distributions[i] =
            k < size ? values[depth()][k * width + i / row] : weights[deviations + k - size];
      }
      return distributions;
    };
  }
}
