package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;

/** The sum of two chains of layers on the same input. */
public record Residual(List<Operation> main, List<Operation> shortcut) implements Operation {
  @Override
  public Stream<Operation> parts() {
    return Stream.concat(main.stream(), shortcut.stream()).flatMap(Operation::parts);
  }

  @Override
  public Operation replacing(UnaryOperator<Operation> change) {
    return new Residual(
        main.stream().map(layer -> layer.replacing(change)).toList(),
        shortcut.stream().map(layer -> layer.replacing(change)).toList());
  }

  @Override
  public Shape output(Shape input) {
    Shape through = Operation.output(main, input);
    Shape around = Operation.output(shortcut, input);
    if (!through.equals(around)) {
      throw new InputException(
          "The residual sum of %s gets the shape %s, and %s from its shortcut. Give the shortcut layers that make them equal."
              .formatted(parts().map(Operation::name).toList(), through, around));
    }
    return through;
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    try (NDArray through = Operation.chain(main, parameters, x, context);
        NDArray around = Operation.chain(shortcut, parameters, x, context)) {
      return through.add(around);
    }
  }
}
