package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.layers.Initializer;

/**
 * A network that is a list of layers and a dense head.
 *
 * @param input the shape of one example
 * @param bfloat16 whether dense layers and convolutions multiply in bfloat16
 */
public record Sequence(
    Shape input, List<Operation> stages, Dense classifier, Set<String> frozen, boolean bfloat16)
    implements RowWise {
  /** Creates a network with nothing frozen, and checks that its layers fit together. */
  public Sequence(Shape input, List<Operation> stages, Dense classifier) {
    this(input, List.copyOf(stages), classifier, Set.of(), false);
    if (stages.isEmpty()) {
      throw new InputException("The body has no layers. For a linear model, give it flatten().");
    }
    if (Arrays.stream(input.getShape()).anyMatch(size -> size < 1)) {
      throw new InputException(
          "An example has the shape %s, but each size must be 1 or more.".formatted(input));
    }
    Set<String> names = new HashSet<>();
    for (Operation part : parts()) {
      String name = part.name();
      // Two dropouts of one name would have one mask. A slash marks an algorithm's state.
      if ((part instanceof Masking || !part.parameters().isEmpty())
          && (name.isBlank() || name.contains("/") || !names.add(name))) {
        throw new InputException(
            "The layer name \"%s\" is %s. Give each layer a name of its own, without a slash."
                .formatted(name, names.contains(name) ? "used twice" : "not allowed"));
      }
    }
    Shape features = Operation.output(stages, input);
    classifier.require(
        features.dimension() == 1, "rows, as from flatten() or spatialMean()", features);
    classifier.output(features);
  }

  /** Returns the body's layers, then the head. */
  public List<Operation> layers() {
    return Stream.concat(stages.stream(), Stream.of(classifier)).toList();
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    for (Operation layer : parts()) {
      for (Operation.Declaration parameter : layer.parameters()) {
        String name = parameter.name();
        values.put(name, parameter.initializer().draw(parameter.shape(), seed, name));
      }
    }
    return values;
  }

  /** Requires a batch of one or more examples of the shape that this network was built for. */
  public void checkInput(Shape batch, DataType type) {
    if (!type.isFloating()) {
      throw new InputException(
          "This network takes pixels or real numbers, but got %s. Convert the inputs to floats."
              .formatted(type));
    }
    if (batch.isScalar() || batch.head() == 0 || !batch.slice(1).equals(input)) {
      throw new InputException(
          ("This network takes one or more examples of the shape %s, but got a batch of %s. Build"
                  + " it for the data's shape.")
              .formatted(input, batch));
    }
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    checkInput(x.getShape(), x.getDataType());
    List<Operation> layers = stages.stream().map(this::inPrecision).toList();
    return LayerRunner.offer(layers, parameters, x, context)
        .orElseGet(() -> Operation.chain(layers, parameters, x, context));
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    classifier.output(features.getShape());
    return inPrecision(classifier).forward(parameters, features, context);
  }

  private Operation inPrecision(Operation layer) {
    return bfloat16 ? layer.replacing(Rounded::ifProduct) : layer;
  }

  @Override
  public List<String> norms() {
    return parts().stream()
        .filter(Norm.class::isInstance)
        .map(part -> ((Norm) part).name())
        .toList();
  }

  private List<Operation> parts() {
    return layers().stream().flatMap(Operation::parts).toList();
  }

  /** Returns this network with dropout after each block: its pooling, or else its ReLU. */
  public Sequence withDropout(double rate) {
    boolean pools = stages.contains(Fixed.MAX_POOL);
    List<Operation> body = new ArrayList<>();
    for (Operation layer : stages) {
      body.add(layer);
      if (pools ? layer == Fixed.MAX_POOL : (layer == Fixed.RELU || layer instanceof LeakyRelu)) {
        body.add(new Dropout("dropout." + body.size(), rate));
      }
    }
    if (body.size() == stages.size() && rate != 0) {
      throw new InputException(
          "Dropout goes after each pooling or ReLU outside a residual sum, and this network has"
              + " none. Place Layers.dropout in it yourself.");
    }
    return new Sequence(input, List.copyOf(body), classifier, frozen, bfloat16);
  }

  /** Returns this network with each norm's scale frozen at 1. */
  public Network withUnitScales() {
    UnaryOperator<Operation> unit =
        layer ->
            layer instanceof Norm norm
                ? new Norm(norm.name(), norm.channels(), norm.epsilon(), Initializer.constant(1))
                : layer;
    List<Operation> body = stages.stream().map(layer -> layer.replacing(unit)).toList();
    return new Sequence(input, body, classifier, frozen, bfloat16)
        .freeze(norms().stream().map(name -> name + ".weight").toArray(String[]::new));
  }

  /** Returns this network with bfloat16 products. Weights and statistics stay in float32. */
  public Sequence inBfloat16() {
    return new Sequence(input, stages, classifier, frozen, true);
  }

  @Override
  public Network freeze(String... patterns) {
    return new Sequence(
        input, stages, classifier, RowWise.super.freeze(patterns).frozen(), bfloat16);
  }
}
