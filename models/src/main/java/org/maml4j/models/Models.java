package org.maml4j.models;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Filter;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Initializer;
import org.maml4j.internal.layers.Layer;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Sequence;

/**
 * The networks of the MAML paper, with learn2learn's parameter names and initial distributions, and
 * ResNet-12. An {@code input} is the shape of one example, such as {@code (1, 28, 28)}.
 */
public final class Models {
  private static final Initializer SMALL_NORMAL = Initializer.normal(0.01, 2);
  private static final int BLOCKS = 4;

  private Models() {}

  /** The fully connected network for 28 × 28 grey images: 256, 128, 64 and 64 wide. */
  public static Network omniglotFc(int ways) {
    return omniglotFc(new Shape(1, 28, 28), ways, 256, 128, 64, 64);
  }

  /** For each width, a dense layer, batch norm and ReLU; then a dense head. */
  public static Network omniglotFc(Shape input, int ways, int... widths) {
    List<Layer> body = new ArrayList<>(List.of(Fixed.FLATTEN));
    int features = size(input);
    for (int i = 0; i < widths.length; i++) {
      String block = "features.1." + i;
      int width = Require.positive("The width", widths[i]);
      body.add(new Dense(block + ".linear", features, width, SMALL_NORMAL));
      body.add(new Norm(block + ".normalize", width, 1e-3, Initializer.constant(1)));
      body.add(Fixed.RELU);
      features = width;
    }
    return new Sequence(input, body, head(features, ways, SMALL_NORMAL));
  }

  /** The strided convolutional network for 28 × 28 grey images, 64 wide. */
  public static Network omniglotCnn(int ways) {
    return omniglotCnn(new Shape(1, 28, 28), ways, 64);
  }

  /**
   * Four times a convolution of stride 2, batch norm and ReLU; then the spatial mean and a head.
   */
  public static Network omniglotCnn(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    for (int i = 0; i < BLOCKS; i++) {
      body.addAll(convolutionBlock("base." + i, i == 0 ? channels(input) : width, width, 2));
    }
    body.add(Fixed.SPATIAL_MEAN);
    Initializer standardNormal = Initializer.normal(1, Double.POSITIVE_INFINITY);
    return new Sequence(input, body, head(width, ways, standardNormal));
  }

  /** The pooled convolutional network for 84 × 84 colour images, 32 wide. */
  public static Network cnn4(int ways) {
    return cnn4(new Shape(3, 84, 84), ways, 32);
  }

  /** Four times a convolution, batch norm, ReLU and 2 × 2 max pooling; then a dense head. */
  public static Network cnn4(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    for (int i = 0; i < BLOCKS; i++) {
      body.addAll(convolutionBlock("features." + i, i == 0 ? channels(input) : width, width, 1));
      body.add(Fixed.MAX_POOL);
    }
    body.add(Fixed.FLATTEN);
    int features = Math.toIntExact(positionsAfterPooling("cnn4", input) * width);
    return new Sequence(input, body, head(features, ways, Initializer.xavierUniform()));
  }

  /** ResNet-12 for 84 × 84 colour images: 64, 160, 320 and 640 wide. */
  public static Network resnet12(int ways) {
    return resnet12(new Shape(3, 84, 84), ways, 64);
  }

  /**
   * Four residual blocks of three convolutions each, 1, 2.5, 5 and 10 times the width, with 2 × 2
   * max pooling after each; then the spatial mean and a head.
   */
  public static Network resnet12(Shape input, int ways, int width) {
    Require.positive("The width", width);
    List<Layer> body = new ArrayList<>();
    int features = channels(input);
    positionsAfterPooling("resnet12", input);
    int[] widths = {width, width * 5 / 2, width * 5, width * 10};
    for (int i = 0; i < BLOCKS; i++) {
      String block = "features." + i;
      List<Layer> main = new ArrayList<>(filter(block + ".0", features, widths[i], 3));
      for (int j = 1; j < 3; j++) {
        main.add(Fixed.LEAKY_RELU);
        main.addAll(filter(block + "." + j, widths[i], widths[i], 3));
      }
      body.add(new Residual(main, filter(block + ".shortcut", features, widths[i], 1)));
      body.addAll(List.of(Fixed.LEAKY_RELU, Fixed.MAX_POOL));
      features = widths[i];
    }
    body.add(Fixed.SPATIAL_MEAN);
    return new Sequence(input, body, head(features, ways, Initializer.xavierUniform()));
  }

  /**
   * Returns one of these networks with dropout after each block. The masks follow from the seed and
   * the task, so training still repeats to the bit.
   */
  public static Network withDropout(Network network, double rate) {
    if (network instanceof Sequence sequence) {
      return sequence.withDropout(rate);
    }
    throw new InputException(
        "Dropout can be added only to a network from Models. Build it into your own network.");
  }

  private static List<Layer> filter(String name, int inputs, int outputs, int size) {
    return List.of(
        new Filter(name + ".conv", inputs, outputs, size),
        new Norm(name + ".normalize", outputs, 1e-5, Initializer.constant(1)));
  }

  private static long positionsAfterPooling(String model, Shape input) {
    long positions = (input.get(1) >> BLOCKS) * (input.get(2) >> BLOCKS);
    if (positions == 0) {
      throw new InputException(
          "%s halves an image four times, so it needs 16 x 16 pixels or more, but these are %d x %d. Use larger images or omniglot-cnn."
              .formatted(model, input.get(1), input.get(2)));
    }
    return positions;
  }

  /** The network for sinusoids: one input, two layers of 40, one output. */
  public static Network mlp() {
    return mlp(new Shape(1), 1, 40);
  }

  /** Two dense layers with ReLU and no batch norm; then a dense head. */
  public static Network mlp(Shape input, int outputs, int width) {
    Require.positive("The width", width);
    List<Layer> body =
        List.of(
            Fixed.FLATTEN,
            new Dense("features.0", size(input), width, SMALL_NORMAL),
            Fixed.RELU,
            new Dense("features.2", width, width, SMALL_NORMAL),
            Fixed.RELU);
    return new Sequence(input, body, head(width, outputs, SMALL_NORMAL));
  }

  private static List<Layer> convolutionBlock(String name, int inputs, int width, int stride) {
    Require.positive("The width", width);
    return List.of(
        new Convolution(name + ".conv", inputs, width, stride, Initializer.xavierUniform()),
        new Norm(name + ".normalize", width, 1e-5, Initializer.unitUniform()),
        Fixed.RELU);
  }

  private static Dense head(int features, int outputs, Initializer initializer) {
    return new Dense(
        "classifier", features, Require.positive("The number of outputs", outputs), initializer);
  }

  private static int size(Shape input) {
    return Require.positive("The size of an example", Math.toIntExact(input.size()));
  }

  private static int channels(Shape input) {
    if (input.dimension() != 3 || input.size() < 1) {
      throw new InputException(
          "A convolutional network needs images (channels, height, width), but an example has the shape %s. Use mlp for such data."
              .formatted(input));
    }
    return (int) input.head();
  }
}
