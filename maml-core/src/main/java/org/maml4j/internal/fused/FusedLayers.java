package org.maml4j.internal.fused;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;

/**
 * The fused layers that run a network. One table, {@link #take}, both says whether there are any
 * and picks them. The choice follows from sizes alone, never timing.
 */
public final class FusedLayers {
  private interface Factory {
    FusedLayer create(GroupSetup setup, Inputs inputs, int steps);
  }

  private final List<Factory> factories = new ArrayList<>();
  private @Nullable Operation refused;

  private FusedLayers(Sequence network) {
    List<Operation> rest = network.layers();
    Shape shape = network.input();
    while (!rest.isEmpty()) {
      int taken = take(rest, shape.dimension() == 1, factories.isEmpty());
      if (taken == 0) {
        refused = rest.get(0);
        return;
      }
      shape = Operation.output(rest.subList(0, taken), shape);
      rest = rest.subList(taken, rest.size());
    }
  }

  /** Returns the first layer for which, in its place, there is no fused layer. */
  public static Optional<Operation> refused(Sequence network) {
    return Optional.ofNullable(new FusedLayers(network).refused);
  }

  static List<FusedLayer> of(Sequence network, GroupSetup setup, Inputs inputs, int steps) {
    FusedLayers table = new FusedLayers(network);
    if (table.refused != null) {
      throw new IllegalArgumentException("No fused layer runs " + table.refused.name());
    }
    return table.factories.stream().map(each -> each.create(setup, inputs, steps)).toList();
  }

  /**
   * Picks what runs the leading layers, and returns how many those are: 0 if it knows nothing.
   *
   * @param rows whether each example is one row by now
   * @param first whether these layers read the data itself
   */
  private int take(List<Operation> layers, boolean rows, boolean first) {
    Operation layer = layers.get(0);
    // Batch norm subtracts a bias again, so the gradient of one before it is exactly zero.
    Norm norm = layers.size() > 1 && layers.get(1) instanceof Norm next ? next : null;
    if (layer == Fixed.FLATTEN && (first || rows)) {
      return 1; // Inputs lays the data out as rows, unless a convolution comes first.
    } else if (layer instanceof Dense dense && rows) {
      factories.add((setup, inputs, steps) -> dense(dense, setup, inputs, steps, first));
      return norm != null ? 1 : add(1, setup -> new FusedBias(dense.bias(), setup));
    } else if (layer instanceof Convolution conv && conv.size() == 3 && norm != null) {
      boolean patches = first && readsPatches(conv);
      List<Operation> after = layers.stream().skip(2).limit(2).toList();
      if (conv.stride() == 1 && after.equals(List.of(Fixed.RELU, Fixed.MAX_POOL))) {
        // ReLU and max pooling commute, so the block pools first.
        String rules = patches ? Convolutions.PATCHES : Convolutions.DIRECT;
        return add(3, setup -> new FusedPooledBlock(rules, conv, norm, setup, first))
            + add(1, setup -> new FusedRelu());
      }
      return patches
          ? add(2, setup -> new FusedStem(conv, norm, setup))
          : add(
              1,
              setup ->
                  new FusedBilinear(
                      StridedRules.SOURCE, conv.stride(), conv.weight(), setup, first));
    } else if (first) {
      return 0; // The others need a tangent of their input, or overwrite it.
    } else if (layer instanceof Norm own) {
      return add(1, setup -> new FusedNorm(own, setup));
    } else if (layer == Fixed.RELU) {
      return add(1, setup -> new FusedRelu());
    } else if (layer == Fixed.SPATIAL_MEAN) {
      return add(1, setup -> FusedLinear.SPATIAL_MEAN);
    } else if (layer == Fixed.FLATTEN) {
      return add(1, setup -> FusedLinear.FLATTEN);
    }
    return 0;
  }

  private int add(int layers, Function<GroupSetup, FusedLayer> factory) {
    factories.add((setup, inputs, steps) -> factory.apply(setup));
    return layers;
  }

  /**
   * Convolution kernels are slow on one channel, so that layer multiplies 3 × 3 patches instead.
   */
  static boolean readsPatches(Convolution first) {
    return first.inputs() == 1;
  }

  private static FusedLayer dense(
      Dense layer, GroupSetup setup, Inputs inputs, int steps, boolean first) {
    long examples = inputs.supportRows();
    if (first && examples < layer.inputs()) {
      return new FusedInputDense(layer.weight(), setup, inputs);
    }
    if (!first && 2L * steps * examples <= Math.min(layer.inputs(), layer.outputs())) {
      return new FusedLowRankDense(layer.weight(), setup);
    }
    return new FusedBilinear(DenseRules.SOURCE, setup.tasks(), layer.weight(), setup, first);
  }
}
