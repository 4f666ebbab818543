package org.maml4j.internal.fused;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Layer;
import org.maml4j.internal.layers.Norm;

/**
 * Picks the fused layers that run a list of layers. The choice follows from sizes alone, never
 * timing.
 */
final class FusedLayers {

  private FusedLayers() {}

  /** Tells whether there are fused layers for all of these layers, in this order. */
  static boolean exist(List<Layer> layers) {
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      boolean known =
          layer instanceof Convolution
              ? precedesNorm(layers, i)
              : layer == Fixed.MAX_POOL
                  ? isPooledBlock(layers, i - 3)
                  : layer instanceof Dense
                      || layer instanceof Norm
                      || (layer instanceof Fixed && layer != Fixed.LEAKY_RELU);
      if (!known) {
        return false;
      }
    }
    return true;
  }

  static List<FusedLayer> of(List<Layer> layers, Setting setting, Inputs inputs, int steps) {
    List<FusedLayer> fused = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      boolean first = fused.isEmpty();
      if (layer instanceof Dense dense) {
        fused.add(dense(dense, setting, inputs, steps, first));
        // Batch norm subtracts a bias again, so its gradient is exactly zero.
        if (!precedesNorm(layers, i)) {
          fused.add(new FusedBias(dense.bias(), setting));
        }
      } else if (layer instanceof Convolution) {
        // Its bias cancels likewise.
        fused.add(convolution(layers, i, setting));
      } else if (layer instanceof Norm norm
          && !isPooledBlock(layers, i - 1)
          && !isStem(layers, i - 1)) {
        fused.add(new FusedNorm(norm, setting));
      } else if (layer == Fixed.RELU) {
        fused.add(new FusedRelu());
      } else if (layer == Fixed.SPATIAL_MEAN) {
        fused.add(FusedLinear.SPATIAL_MEAN);
      } else if (layer == Fixed.FLATTEN && !first) {
        fused.add(FusedLinear.FLATTEN);
      }
    }
    return fused;
  }

  private static FusedLayer convolution(List<Layer> layers, int i, Setting setting) {
    Convolution layer = (Convolution) layers.get(i);
    Norm norm = (Norm) layers.get(i + 1);
    if (isPooledBlock(layers, i)) {
      // ReLU and max pooling commute, so the block pools first.
      String rules = i == 0 && readsPatches(layer) ? Convolutions.PATCHES : Convolutions.DIRECT;
      return new FusedPooledBlock(rules, layer, norm, setting, i == 0);
    }
    return isStem(layers, i)
        ? new FusedStem(layer, norm, setting)
        : new FusedBilinear(StridedRules.SOURCE, layer.stride(), layer.weight(), setting, i == 0);
  }

  private static boolean isStem(List<Layer> layers, int i) {
    return i == 0 && layers.get(0) instanceof Convolution first && readsPatches(first);
  }

  /**
   * Convolution kernels are slow on one channel, so that layer multiplies 3 × 3 patches instead.
   */
  static boolean readsPatches(Convolution first) {
    return first.inputs() == 1;
  }

  private static boolean precedesNorm(List<Layer> layers, int i) {
    return i + 1 < layers.size() && layers.get(i + 1) instanceof Norm;
  }

  private static boolean isPooledBlock(List<Layer> layers, int i) {
    return i >= 0
        && i + 3 < layers.size()
        && layers.get(i) instanceof Convolution convolution
        && convolution.stride() == 1
        && precedesNorm(layers, i)
        && layers.subList(i + 2, i + 4).equals(List.of(Fixed.RELU, Fixed.MAX_POOL));
  }

  private static FusedLayer dense(
      Dense layer, Setting setting, Inputs inputs, int steps, boolean first) {
    long examples = inputs.supportRows();
    if (first && examples < layer.inputs()) {
      return new FusedInputDense(layer.weight(), setting, inputs);
    }
    if (!first && 2L * steps * examples <= Math.min(layer.inputs(), layer.outputs())) {
      return new FusedLowRankDense(layer.weight(), setting);
    }
    return new FusedBilinear(DenseRules.SOURCE, setting.tasks(), layer.weight(), setting, first);
  }
}
