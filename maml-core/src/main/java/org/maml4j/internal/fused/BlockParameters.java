package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Norm;

/**
 * A kernel with its norm's scale and shift. Lists of tensors start with these three, in this order.
 */
record BlockParameters(List<TaskParameter> all) {
  static BlockParameters of(Convolution convolution, Norm norm, GroupSetup setup) {
    return new BlockParameters(
        Stream.of(convolution.weight(), norm.scale(), norm.shift())
            .map(name -> new TaskParameter(name, setup))
            .toList());
  }

  List<NDArray> at(int step) {
    return all.stream().map(parameter -> parameter.at(step)).toList();
  }

  List<NDArray> direction() {
    return all.stream().map(TaskParameter::direction).toList();
  }

  void receive(List<NDArray> gradients, Phase phase) {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).receive(gradients.get(i), phase);
    }
  }

  void correct(List<NDArray> products) {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).correct(products.get(i));
    }
  }

  void collect(NDManager owner, Map<String, NDArray> gradient) {
    all.forEach(parameter -> parameter.collect(owner, gradient));
  }
}
