package org.maml4j.internal.tape;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;

/** Draws networks of the public layers, residual sums within each other too. */
public final class RandomLayers {
  private final Random random;
  private int names;
  private int channels;

  private RandomLayers(Random random) {
    this.random = random;
  }

  public static Network draw(Random random) {
    RandomLayers made = new RandomLayers(random);
    boolean image = random.nextInt(4) > 0;
    made.channels = 1 + random.nextInt(3);
    Shape input =
        image
            ? new Shape(made.channels, 4 + random.nextInt(4), 4 + random.nextInt(4))
            : new Shape(made.channels);
    List<Layer> body = made.chain(image, 2 + random.nextInt(3), 0);
    long positions = input.slice(1).size();
    if (image && random.nextBoolean()) {
      body.add(Layers.maxPool());
      positions = (input.get(1) / 2) * (input.get(2) / 2);
    } else if (image && made.names % 3 > 0) {
      boolean pools = made.names % 3 == 1;
      body.add(pools ? Layers.maxPool(3, 2) : Layers.subsample(2, 1));
      made.channels += pools ? 0 : 2;
      positions = ((input.get(1) + 1) / 2) * ((input.get(2) + 1) / 2);
    }
    body.addAll(made.filter(image, 2 + random.nextInt(3)));
    boolean mean = image && random.nextBoolean();
    body.add(mean ? Layers.spatialMean() : Layers.flatten());
    int features = (int) (mean ? made.channels : made.channels * positions);
    return Layers.network(input, body, Layers.dense("head", features, 3));
  }

  private List<Layer> chain(boolean image, int count, int depth) {
    List<Layer> layers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      switch (random.nextInt(depth < 2 ? 10 : 8)) {
        case 0 -> layers.add(Layers.relu());
        case 1 -> layers.add(Layers.leakyRelu(0.1));
        case 2 ->
            layers.add(
                image && names % 2 == 0
                    ? Layers.dropBlock("drop" + names++, 0.25, 2, 0)
                    : Layers.dropout("drop" + names++, 0.25));
        case 3 -> layers.add(norm());
        case 8, 9 -> layers.add(residual(image, depth));
        default -> layers.addAll(filter(image, 2 + random.nextInt(3)));
      }
    }
    return layers;
  }

  private Layer residual(boolean image, int depth) {
    int inputs = channels;
    List<Layer> main = chain(image, 1 + random.nextInt(2), depth + 1);
    int outputs = channels;
    channels = inputs;
    return Layers.residual(
        main, inputs == outputs && random.nextBoolean() ? List.of() : filter(image, outputs));
  }

  private List<Layer> filter(boolean image, int outputs) {
    String name = "filter" + names++;
    Layer filter =
        image
            ? Layers.conv(name, channels, outputs, random.nextInt(3) == 0 ? 1 : 3)
            : Layers.dense(name, channels, outputs);
    channels = outputs;
    List<Layer> layers =
        new ArrayList<>(List.of(image && random.nextBoolean() ? filter.withoutBias() : filter));
    if (random.nextInt(3) > 0) {
      layers.add(norm());
    }
    if (random.nextBoolean()) {
      layers.add(random.nextBoolean() ? Layers.relu() : Layers.leakyRelu(0.2));
    }
    return layers;
  }

  private Layer norm() {
    return Layers.batchNorm("norm" + names++, channels).withEpsilon(0.05);
  }

  /** Draws every parameter, so that no bias is zero and no ReLU's input is exactly that. */
  public static Map<String, PlainArray> weights(Network network, Random random) {
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    network
        .init(0)
        .forEach(
            (name, value) ->
                weights.put(
                    name,
                    normal(
                        random,
                        value.shape(),
                        1 / Math.sqrt(value.shape().slice(1).size() + 1.0))));
    return weights;
  }

  static PlainArray normal(Random random, Shape shape, double deviation) {
    float[] values = new float[(int) shape.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (random.nextGaussian() * deviation);
    }
    return PlainArray.of(values, shape.getShape());
  }
}
