package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/**
 * A network that is a list of layers and a dense head.
 *
 * @param input the shape of one example
 * @param bfloat16 whether dense layers and convolutions multiply in bfloat16
 */
public record Sequence(
    Shape input, List<Layer> stages, Dense classifier, Set<String> frozen, boolean bfloat16)
    implements Network {
  /** Creates a network with nothing frozen. */
  public Sequence(Shape input, List<Layer> stages, Dense classifier) {
    this(input, List.copyOf(stages), classifier, Set.of(), false);
  }

  /** Returns the body's layers, then the head. */
  public List<Layer> layers() {
    return Stream.concat(stages.stream(), Stream.of(classifier)).toList();
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    for (Layer layer : parts()) {
      for (Layer.Declaration parameter : layer.parameters()) {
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
    return Layer.chain(stages.stream().map(this::inPrecision).toList(), parameters, x, context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return inPrecision(classifier).forward(parameters, features, context);
  }

  private Layer inPrecision(Layer layer) {
    return bfloat16 ? layer.replacing(Rounded::ifProduct) : layer;
  }

  @Override
  public List<String> norms() {
    return parts().stream()
        .filter(Norm.class::isInstance)
        .map(part -> ((Norm) part).name())
        .toList();
  }

  private List<Layer> parts() {
    return layers().stream().flatMap(Layer::parts).toList();
  }

  /** Returns this network with dropout after each block: its pooling, or else its ReLU. */
  public Sequence withDropout(double rate) {
    Layer end = stages.contains(Fixed.MAX_POOL) ? Fixed.MAX_POOL : Fixed.RELU;
    List<Layer> body = new ArrayList<>();
    for (Layer layer : stages) {
      body.add(layer);
      if (layer.equals(end)) {
        body.add(new Dropout("dropout." + body.size(), rate));
      }
    }
    return new Sequence(input, List.copyOf(body), classifier, frozen, bfloat16);
  }

  /** Returns this network with bfloat16 products. Weights and statistics stay in float32. */
  public Sequence inBfloat16() {
    return new Sequence(input, stages, classifier, frozen, true);
  }

  @Override
  public Network freeze(String... patterns) {
    return new Sequence(
        input, stages, classifier, Network.super.freeze(patterns).frozen(), bfloat16);
  }
}
