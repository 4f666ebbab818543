package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.Function;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The layers and the checks that several networks have in common. */
final class SharedParts {
  private SharedParts() {}

  /** learn2learn's {@code ConvBlock}, without its pooling. */
  static List<Layer> block(String name, int inputs, int width, int stride) {
    return block(name, inputs, width, stride, Initializer.uniform(0, 1));
  }

  /** The same, with another start for the norm's scale. */
  static List<Layer> block(String name, int inputs, int width, int stride, Initializer scale) {
    Require.positive("The width", width);
    return List.of(
        Layers.conv(name + ".conv", inputs, width, 3).withStride(stride),
        Layers.batchNorm(name + ".normalize", width).withInitializer(scale),
        Layers.relu());
  }

  /** A residual network's convolution, which needs no bias, and its norm. */
  static List<Layer> filter(
      String conv, String norm, int inputs, int outputs, int size, int stride) {
    return List.of(
        Layers.conv(conv, inputs, outputs, size)
            .withStride(stride)
            .withoutBias()
            .withInitializer(Initializer.kaimingFanOut()),
        Layers.batchNorm(norm, outputs));
  }

  /** Declares a deep residual network, whose rates are lower than the small networks'. */
  static ModelSpec residual(String name, int width, Function<ModelSpec.Request, Network> factory) {
    return ModelSpec.of(name, factory)
        .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS, Trait.OWN_RATES)
        .prefer("width", width)
        .prefer("fast-lr", 0.01)
        .prefer("meta-lr", 0.001);
  }

  static Layer head(int features, int outputs) {
    return Layers.dense("classifier", features, Require.positive("The number of outputs", outputs));
  }

  static long positionsAfterFourPoolings(ModelSpec model, Shape input) {
    long positions = (input.get(1) >> 4) * (input.get(2) >> 4);
    if (positions == 0) {
      throw new InputException(
          "%s halves an image four times, so it needs 16 x 16 pixels or more, but these are %d x %d. Use larger images or %s."
              .formatted(model, input.get(1), input.get(2), OmniglotCnn.SPEC));
    }
    return positions;
  }

  static int size(Shape input) {
    return Require.positive("The size of an example", Math.toIntExact(input.size()));
  }

  static int channels(Shape input) {
    if (input.dimension() != 3 || input.size() < 1) {
      throw new InputException(
          "A convolutional network needs images (channels, height, width), but an example has the shape %s. Use --model %s for such data."
              .formatted(input, Mlp.SPEC));
    }
    return (int) input.head();
  }
}
