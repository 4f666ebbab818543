package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Layer;
import org.maml4j.internal.layers.Norm;

/** Picks the lanes that run a list of layers. The choice follows from sizes alone, never timing. */
final class Lanes {
  private Lanes() {}

  static boolean knows(Layer layer) {
    return layer instanceof Dense
        || layer instanceof Norm
        || layer == Fixed.RELU
        || layer == Fixed.FLATTEN;
  }

  static List<Lane> of(List<Layer> layers, Setting setting, NDArray support, int steps) {
    List<Lane> lanes = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      if (layer instanceof Dense dense) {
        lanes.add(dense(dense, setting, support, steps, lanes.isEmpty()));
        // Batch norm subtracts a bias again, so its gradient is exactly zero.
        if (i + 1 == layers.size() || !(layers.get(i + 1) instanceof Norm)) {
          lanes.add(new BiasLane(dense.bias(), setting));
        }
      } else if (layer instanceof Norm norm) {
        lanes.add(new NormLane(norm, setting));
      } else if (layer == Fixed.RELU) {
        lanes.add(new ReluLane());
      }
    }
    return lanes;
  }

  private static Lane dense(
      Dense layer, Setting setting, NDArray support, int steps, boolean first) {
    long examples = support.getShape().head();
    if (first && examples < layer.inputs()) {
      return new InputDenseLane(layer.weight(), setting, support);
    }
    if (!first && 2L * steps * examples <= Math.min(layer.inputs(), layer.outputs())) {
      return new LowRankDenseLane(layer.weight(), setting);
    }
    return new BilinearLane(BilinearLane.DENSE, layer.weight(), setting, first);
  }
}
