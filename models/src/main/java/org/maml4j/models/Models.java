package org.maml4j.models;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Initializer;
import org.maml4j.internal.layers.Layer;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Sequence;

/**
 * The networks of the MAML paper, with learn2learn's parameter names and initial distributions. An
 * {@code input} is the shape of one example, such as {@code (1, 28, 28)}.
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
    long positions = (input.get(1) >> BLOCKS) * (input.get(2) >> BLOCKS);
    if (positions == 0) {
      throw new InputException(
          "cnn4 halves an image four times, so it needs 16 x 16 pixels or more, but these are %d x %d. Use larger images or omniglot-cnn."
              .formatted(input.get(1), input.get(2)));
    }
    int features = Math.toIntExact(positions * width);
    return new Sequence(input, body, head(features, ways, Initializer.xavierUniform()));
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
