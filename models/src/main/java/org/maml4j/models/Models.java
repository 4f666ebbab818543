package org.maml4j.models;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.Mlp;
import org.maml4j.models.internal.OmniglotCnn;
import org.maml4j.models.internal.OmniglotFc;
import org.maml4j.models.internal.ResNet12;
import org.maml4j.models.internal.TracedModule;

/**
 * The networks of the MAML paper, with learn2learn's parameter names and initial distributions, and
 * ResNet-12. An {@code input} is the shape of one example, such as {@code (1, 28, 28)}.
 */
public final class Models {
  private Models() {}

  /** The fully connected network for 28 × 28 grey images: 256, 128, 64 and 64 wide. */
  public static Network omniglotFc(int ways) {
    return omniglotFc(new Shape(1, 28, 28), ways, 256, 128, 64, 64);
  }

  /** For each width, a dense layer, batch norm and ReLU; then a dense head. */
  public static Network omniglotFc(Shape input, int ways, int... widths) {
    return OmniglotFc.of(input, ways, widths);
  }

  /** The strided convolutional network for 28 × 28 grey images, 64 wide. */
  public static Network omniglotCnn(int ways) {
    return omniglotCnn(new Shape(1, 28, 28), ways, 64);
  }

  /**
   * Four times a convolution of stride 2, batch norm and ReLU; then the spatial mean and a head.
   */
  public static Network omniglotCnn(Shape input, int ways, int width) {
    return OmniglotCnn.of(input, ways, width);
  }

  /** The pooled convolutional network for 84 × 84 colour images, 32 wide. */
  public static Network cnn4(int ways) {
    return cnn4(new Shape(3, 84, 84), ways, 32);
  }

  /** Four times a convolution, batch norm, ReLU and 2 × 2 max pooling; then a dense head. */
  public static Network cnn4(Shape input, int ways, int width) {
    return Cnn4.of(input, ways, width);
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
    return ResNet12.of(input, ways, width);
  }

  /**
   * Returns one of these networks, or another made of the built-in layers, with dropout after each
   * block. The masks follow from the seed and the task, so training still repeats to the bit.
   */
  public static Network withDropout(Network network, double rate) {
    if (network instanceof Sequence sequence) {
      return sequence.withDropout(rate);
    }
    throw new InputException(
        "Dropout can be added only to a network from Models or Layers. Build it into your own"
            + " network.");
  }

  /**
   * Returns a PyTorch module that {@code maml4j_torch.export} wrote, with its own weights. The file
   * is code, as a jar is: load only one that you trust.
   *
   * @param outputs how many are needed; if the head has others, its last layer starts anew
   */
  public static Network fromPyTorch(Path file, int outputs) {
    return TracedModule.read(file).network(outputs);
  }

  /** The network for sinusoids: one input, two layers of 40, one output. */
  public static Network mlp() {
    return mlp(new Shape(1), 1, 40);
  }

  /** Two dense layers with ReLU and no batch norm; then a dense head. */
  public static Network mlp(Shape input, int outputs, int width) {
    return Mlp.of(input, outputs, width);
  }
}
