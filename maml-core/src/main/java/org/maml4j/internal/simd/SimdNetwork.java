package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.LeakyRelu;
import org.maml4j.internal.layers.Masking;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.Subsampling;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Layers as {@link SimdLayer}s. One table both says whether there are any, and picks them. */
final class SimdNetwork {
  private final Packing packing = new Packing();
  private final MapLayout input;
  private final boolean direct;
  private final Chain top;
  private @Nullable Operation refused;

  /** Takes a whole network. */
  SimdNetwork(Sequence network) {
    this(network.layers(), network.input(), false);
  }

  /** Takes layers for examples of some shape, which may need a gradient of their own. */
  SimdNetwork(List<Operation> layers, Shape example, boolean inputGradient) {
    List<Operation> rest = layers.stream().dropWhile(layer -> layer == Fixed.FLATTEN).toList();
    boolean image = example.dimension() == 3 && rest.size() == layers.size();
    direct = !inputGradient && startsWithFilters(rest);
    int channels = (int) (image ? example.head() : example.size());
    int padded = direct ? channels : Kernels.pad(channels);
    input =
        new MapLayout(
            image
                ? new FeatureMap((int) example.get(1), (int) example.get(2), padded)
                : new FeatureMap(1, 1, padded),
            channels);
    if (!image && example.dimension() != 1 && rest.size() == layers.size()) {
      refused = layers.get(0);
    }
    top = new Chain(rest, input, !image, direct);
    top.build(true);
  }

  /** Tells whether only filters read the input, whose channels then need no padding. */
  private static boolean startsWithFilters(List<Operation> layers) {
    Operation first = layers.isEmpty() ? null : layers.get(0);
    return first instanceof Residual sum
        ? startsWithFilters(sum.main()) && startsWithFilters(sum.shortcut())
        : first instanceof Dense || first instanceof Convolution;
  }

  /** Layers in turn, as far as they have been taken. */
  private final class Chain {
    private final Deque<Operation> rest;
    private final List<SimdLayer> layers = new ArrayList<>();

    /** For each layer, where its parameters start in the packing, and the grid that it reads. */
    private final List<Integer> starts = new ArrayList<>();

    private final List<FeatureMap> inputs = new ArrayList<>();

    /**
     * The next layer's input, whether it counts as one row, and whether it is the unpadded data.
     */
    private MapLayout next;

    private boolean flat;
    private boolean data;

    Chain(List<Operation> operations, MapLayout input, boolean flat, boolean data) {
      this.rest = new ArrayDeque<>(operations);
      this.next = input;
      this.flat = flat;
      this.data = data;
    }

    Chain build(boolean outermost) {
      while (refused == null && !rest.isEmpty()) {
        Operation layer = rest.remove();
        if (!take(layer, outermost) && refused == null) {
          refused = layer;
        }
      }
      return this;
    }

    /** Adds what runs a layer and those that fuse with it, unless there is nothing. */
    private boolean take(Operation layer, boolean outermost) {
      int start = packing.size();
      FeatureMap grid = next.grid();
      if (layer == Fixed.FLATTEN) {
        flat = true; // The next dense layer's weights are packed to suit.
      } else if (layer instanceof Dense dense && flat) {
        dense(dense);
      } else if (layer instanceof Convolution conv && conv.size() % 2 == 1) {
        convolution(conv, data && outermost && rest.peek() instanceof Norm);
      } else if (layer instanceof Norm norm && norm.channels() == next.channels()) {
        add(new GateLayer(next, 1, null), start, next); // A norm may overwrite its input.
        norm(norm, null);
      } else if (layer == Fixed.RELU) {
        add(new GateLayer(next, 0, null), start, next);
      } else if (layer instanceof LeakyRelu leaky) {
        add(new GateLayer(next, (float) leaky.slope(), null), start, next);
      } else if (layer instanceof Masking dropout) {
        add(new GateLayer(next, 1, dropout), start, next);
      } else if (layer == Fixed.MAX_POOL) {
        add(new PoolLayer(grid), start, new MapLayout(grid.pooled(), next.channels()));
      } else if (layer instanceof Subsampling rule) {
        SubsamplingLayer taken = new SubsamplingLayer(next, rule);
        add(taken, start, taken.out());
      } else if (layer == Fixed.SPATIAL_MEAN) {
        add(
            new MeanLayer(grid),
            start,
            new MapLayout(new FeatureMap(1, 1, grid.channels()), next.channels()));
        flat = true;
      } else if (layer instanceof Residual sum) {
        Chain main = new Chain(sum.main(), next, flat, data).build(false);
        Chain shortcut = new Chain(sum.shortcut(), next, flat, data).build(false);
        add(
            new ResidualLayer(grid, main.layers, shortcut.layers, main.next.grid(), data),
            start,
            main.next);
        flat = main.flat;
        return main.next.equals(shortcut.next);
      } else {
        return false;
      }
      return true;
    }

    private void dense(Dense dense) {
      FeatureMap grid = next.grid();
      FeatureMap taps = new FeatureMap(grid.height(), grid.width(), next.channels());
      int at =
          packing.add(
              dense.weight(), dense.parameters().get(0).shape(), taps, grid.channels(), false);
      filter(
          new FilterLayer(
              new FeatureMap(1, 1, grid.size()), 1, 1, Kernels.pad(dense.outputs()), at, data),
          dense.outputs(),
          dense.bias());
    }

    private void convolution(Convolution conv, boolean stem) {
      FeatureMap grid = next.grid();
      FeatureMap taps = new FeatureMap(conv.size(), conv.size(), conv.inputs());
      int at =
          packing.add(conv.weight(), conv.parameters().get(0).shape(), taps, grid.channels(), stem);
      String bias = conv.biased() ? conv.bias() : null;
      if (stem) {
        StemLayer layer =
            new StemLayer(
                new Patches(grid, conv.size(), conv.stride()),
                at,
                place((Norm) rest.remove(), bias),
                next(Fixed.RELU),
                next(Fixed.MAX_POOL));
        add(layer, at, new MapLayout(layer.out(), conv.outputs()));
      } else {
        filter(
            new FilterLayer(
                grid, conv.size(), conv.stride(), Kernels.pad(conv.outputs()), at, data),
            conv.outputs(),
            bias);
      }
    }

    private void filter(FilterLayer filter, int outputs, @Nullable String bias) {
      add(filter, filter.at(), new MapLayout(filter.out(), outputs));
      int start = packing.size();
      if (rest.peek() instanceof Norm) {
        norm((Norm) rest.remove(), bias);
      } else if (bias != null) {
        add(new ShiftLayer(next.grid(), packing.add(bias, outputs), next(Fixed.RELU)), start, next);
      }
    }

    private void norm(Norm norm, @Nullable String bias) {
      int start = packing.size();
      NormLayer layer =
          new NormLayer(next.grid(), place(norm, bias), next(Fixed.RELU), next(Fixed.MAX_POOL));
      add(layer, start, new MapLayout(layer.out(), norm.channels()));
    }

    private boolean next(Operation wanted) {
      return rest.peek() == wanted && rest.remove(wanted);
    }

    private void add(SimdLayer layer, int start, MapLayout output) {
      layers.add(layer);
      starts.add(start);
      inputs.add(next.grid());
      next = output;
      data = false;
    }
  }

  private NormTerms.Place place(Norm norm, @Nullable String bias) {
    int channels = norm.channels();
    return new NormTerms.Place(
        norm.name(),
        Kernels.pad(channels),
        bias == null ? -1 : packing.add(bias, channels),
        packing.add(norm.scale(), channels),
        packing.add(norm.shift(), channels),
        (float) norm.epsilon());
  }

  /** Returns the weights of the layers from one on, as the gradients of their inputs read them. */
  float[] turned(Scope scope, float[] weights, int from) {
    float[] turned = scope.take(packing.size());
    layers().subList(from, layers().size()).forEach(layer -> layer.turn(weights, turned));
    return turned;
  }

  /** Says which layer has no rules, if one has none. */
  Optional<String> obstacle() {
    return Optional.ofNullable(refused)
        .map(
            layer ->
                "the network has layers that the kernels have no rules for, such as "
                    + layer.name());
  }

  /** Returns the vector kernels, once those that these layers use are compiled. */
  static Kernels vectorKernels(List<Operation> layers) {
    return VectorSupport.kernels(
        layers.stream()
            .anyMatch(
                layer ->
                    layer == Fixed.MAX_POOL
                        || layer instanceof Residual
                        || layer instanceof LeakyRelu
                        || layer instanceof Masking
                        || (layer instanceof Convolution conv && conv.stride() == 1)));
  }

  /** Returns how the first layer reads an example, unless that is by {@link #patches}. */
  MapLayout input() {
    return input;
  }

  /** Returns the grid that a layer reads. */
  FeatureMap input(int layer) {
    return top.inputs.get(layer);
  }

  /** Tells whether the input's tangent is never read. */
  boolean readsDataByFilters() {
    return direct;
  }

  @Nullable Patches patches() {
    return !layers().isEmpty() && layers().get(0) instanceof StemLayer stem ? stem.patches() : null;
  }

  /** Returns the first layer, if it is a dense one that reads the data. */
  Optional<FilterLayer> firstDense() {
    return layers().get(0) instanceof FilterLayer filter && filter.readsRows()
        ? Optional.of(filter)
        : Optional.empty();
  }

  MapLayout output() {
    return top.next;
  }

  Packing packing() {
    return packing;
  }

  List<SimdLayer> layers() {
    return top.layers;
  }

  /** Returns where a layer's parameters start in the packing. */
  int start(int layer) {
    return top.starts.get(layer);
  }
}
