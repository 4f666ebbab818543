package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Filter;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/** A network as {@link SimdLayer}s. One table both says whether there are any, and picks them. */
final class SimdNetwork {
  private final Packing packing = new Packing();
  private final List<SimdLayer> layers = new ArrayList<>();

  /** For each layer, where its parameters start in the packing. */
  private final List<Integer> starts = new ArrayList<>();

  private final List<FeatureMap> inputs = new ArrayList<>();
  private final Deque<Operation> rest;
  private @Nullable Operation refused;

  /** The next layer's input, its channels without padding, and whether it counts as one row. */
  private FeatureMap grid;

  private int channels;
  private boolean flat;

  SimdNetwork(Sequence network) {
    Shape input = network.input();
    rest = new ArrayDeque<>(network.layers());
    flat = input.dimension() == 1;
    channels = (int) input.size();
    grid = new FeatureMap(1, 1, channels);
    while (refused == null && !rest.isEmpty()) {
      Operation next = rest.remove();
      refused = take(next, input) ? null : next;
    }
  }

  /** Adds what runs a layer and those that fuse with it, unless there is nothing. */
  private boolean take(Operation layer, Shape input) {
    int start = packing.size();
    boolean first = layers.isEmpty();
    if (layer == Fixed.FLATTEN) {
      flat = true; // The next dense layer's weights are packed to suit.
    } else if (layer instanceof Dense dense && flat) {
      FeatureMap taps = new FeatureMap(grid.height(), grid.width(), channels);
      int at =
          packing.add(
              dense.weight(), dense.parameters().get(0).shape(), taps, grid.channels(), false);
      channels = dense.outputs();
      filter(
          new FilterLayer(
              new FeatureMap(1, 1, grid.size()), 1, 1, Kernels.pad(channels), at, first),
          dense.bias());
    } else if (layer instanceof Convolution conv
        && conv.size() % 2 == 1
        && (conv.biased() || rest.peek() instanceof Norm)) {
      FeatureMap taps = new FeatureMap(conv.size(), conv.size(), conv.inputs());
      int at =
          packing.add(
              conv.weight(),
              conv.parameters().get(0).shape(),
              taps,
              first ? conv.inputs() : grid.channels(),
              first);
      channels = conv.outputs();
      String bias = conv.biased() ? conv.bias() : null;
      if (!first) {
        filter(
            new FilterLayer(grid, conv.size(), conv.stride(), Kernels.pad(channels), at, false),
            bias);
      } else if (rest.peek() instanceof Norm norm) {
        FeatureMap image = new FeatureMap((int) input.get(1), (int) input.get(2), conv.inputs());
        StemLayer stem =
            new StemLayer(
                new Patches(image, conv.size(), conv.stride()),
                at,
                place(norm, bias),
                next(Fixed.RELU),
                next(Fixed.MAX_POOL));
        add(stem, start, stem.out());
      } else {
        return false;
      }
    } else if (layer == Fixed.SPATIAL_MEAN && !first) {
      add(new MeanLayer(grid), start, new FeatureMap(1, 1, grid.channels()));
      flat = true;
    } else {
      return false;
    }
    return true;
  }

  private void filter(FilterLayer filter, @Nullable String bias) {
    add(filter, filter.at(), filter.out());
    int start = packing.size();
    if (rest.peek() instanceof Norm norm) {
      NormLayer layer =
          new NormLayer(grid, place(norm, bias), next(Fixed.RELU), next(Fixed.MAX_POOL));
      add(layer, start, layer.out());
    } else {
      add(
          new ShiftLayer(
              grid, packing.add(Objects.requireNonNull(bias), channels), next(Fixed.RELU)),
          start,
          grid);
    }
  }

  /** Takes a norm. It subtracts a bias before it again, so nothing reads that or its gradient. */
  private NormTerms.Place place(Norm norm, @Nullable String bias) {
    rest.remove();
    if (bias != null) {
      packing.add(bias, channels);
    }
    return new NormTerms.Place(
        Kernels.pad(channels),
        packing.add(norm.scale(), channels),
        packing.add(norm.shift(), channels),
        (float) norm.epsilon());
  }

  private boolean next(Operation wanted) {
    return rest.peek() == wanted && rest.remove(wanted);
  }

  private void add(SimdLayer layer, int start, FeatureMap output) {
    layers.add(layer);
    starts.add(start);
    inputs.add(grid);
    grid = output;
  }

  /** Returns the weights of the layers from one on, as the gradients of their inputs read them. */
  float[] turned(Scope scope, float[] weights, int from) {
    float[] turned = scope.take(packing.size());
    for (SimdLayer layer : layers.subList(Math.max(1, from), layers.size())) {
      if (layer instanceof FilterLayer f) {
        Filter.turn(f.in(), f.size(), f.stride(), f.outputs(), weights, f.at(), turned);
      }
    }
    return turned;
  }

  Optional<Operation> refused() {
    return Optional.ofNullable(refused);
  }

  /** Returns the head's outputs, without padding. */
  int outputs() {
    return channels;
  }

  Packing packing() {
    return packing;
  }

  List<SimdLayer> layers() {
    return layers;
  }

  /** Returns where a layer's parameters start in the packing. */
  int start(int layer) {
    return starts.get(layer);
  }

  /** Returns the grid that a layer reads. */
  FeatureMap input(int layer) {
    return inputs.get(layer);
  }
}
