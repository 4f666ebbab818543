package org.maml4j.internal.blocks;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Parameter;
import ai.djl.training.initializer.Initializer;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.GlobalGenerator;
import org.maml4j.internal.torch.Torch;

/** Where a parameter's initial value comes from: the block's own array, or its initializer. */
@FunctionalInterface
interface Origin {
  /** Returns the value for a seed. */
  PlainArray value(long seed);

  /** Returns the origin of a parameter that has an array. */
  static Origin of(Parameter parameter) {
    PlainArray own = PlainArray.of(parameter.getArray());
    if (!Placeholders.holds(parameter, own)) {
      return seed -> own;
    }
    Initializer initializer = parameter.getInitializer();
    Shape shape = own.shape();
    return seed -> {
      try (NDManager manager = Torch.newManager(Device.cpu())) {
        return PlainArray.of(
            GlobalGenerator.seeded(
                seed, () -> initializer.initialize(manager, shape, DataType.FLOAT32)));
      }
    };
  }
}
