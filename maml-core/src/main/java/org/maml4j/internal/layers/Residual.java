package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.Parameters;

/** The sum of two chains of layers on the same input. */
public record Residual(List<Layer> main, List<Layer> shortcut) implements Layer {
  @Override
  public Stream<Layer> parts() {
    return Stream.concat(main.stream(), shortcut.stream()).flatMap(Layer::parts);
  }

  @Override
  public Layer replacing(UnaryOperator<Layer> change) {
    return new Residual(
        main.stream().map(layer -> layer.replacing(change)).toList(),
        shortcut.stream().map(layer -> layer.replacing(change)).toList());
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    try (NDArray through = Layer.chain(main, parameters, x, context);
        NDArray around = Layer.chain(shortcut, parameters, x, context)) {
      return through.add(around);
    }
  }
}
