package org.maml4j.layers;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.DropBlock;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.LeakyRelu;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.Subsampling;

/**
 * The layers of the built-in networks. A network made of them gets all that those get: dropout,
 * bfloat16, running statistics and, where it has rules for the layers, the fused inner loop.
 *
 * <pre>{@code
 * List<Layer> body = List.of(conv("conv", 1, 8, 3), batchNorm("norm", 8), relu(), spatialMean());
 * Network network = Layers.network(new Shape(1, 28, 28), body, dense("classifier", 8, 5));
 * }</pre>
 *
 * <p>Parameters are {@code NAME.weight} and {@code NAME.bias}, shaped as in PyTorch. Biases start
 * at 0, a norm's scale at 1, and other weights from {@link Initializer#xavierUniform}.
 */
public final class Layers {
  private Layers() {}

  /**
   * Returns the network that runs the body's layers in turn, and then the head.
   *
   * @param input the shape of one example
   * @param body layers that end in one row of features for each example
   * @param head a dense layer
   * @throws org.maml4j.InputException if two layers share a name, or their sizes do not fit
   */
  public static Network network(Shape input, List<Layer> body, Layer head) {
    return new Sequence(
        input, operations(body), head.as(Dense.class, "The head must be a dense layer"));
  }

  /** {@code x Wᵀ + b}, along the last axis. */
  public static Layer dense(String name, int inputs, int outputs) {
    return new Layer(new Dense(name, inputs, outputs, Initializer.xavierUniform()));
  }

  /** A convolution of images, with a square kernel, a stride of 1 and a padding of size / 2. */
  public static Layer conv(String name, int inputs, int outputs, int size) {
    return new Layer(
        new Convolution(name, inputs, outputs, size, 1, true, Initializer.xavierUniform()));
  }

  /** Batch normalisation of an example's first axis, with an epsilon of 1e-5. */
  public static Layer batchNorm(String name, int channels) {
    return new Layer(new Norm(name, channels, 1e-5, Initializer.constant(1)));
  }

  /** {@code max(x, 0)}. */
  public static Layer relu() {
    return new Layer(Fixed.RELU);
  }

  /** {@code max(x, slope × x)}, for a slope below 1. */
  public static Layer leakyRelu(double slope) {
    return new Layer(new LeakyRelu(slope));
  }

  /** The largest of each 2 × 2 block; an odd last row or column is dropped. */
  public static Layer maxPool() {
    return new Layer(Fixed.MAX_POOL);
  }

  /** The largest of each window of an odd size, with a padding of size / 2: 3 and 2 in ResNets. */
  public static Layer maxPool(int size, int stride) {
    return new Layer(new Subsampling(size, stride, 0));
  }

  /**
   * Every {@code stride}-th row and column, with channels of zeros added on both sides: the
   * shortcut of CIFAR's ResNets.
   */
  public static Layer subsample(int stride, int zerosOnEachSide) {
    return new Layer(new Subsampling(1, stride, zerosOnEachSide));
  }

  /** Each channel's mean over height and width. */
  public static Layer spatialMean() {
    return new Layer(Fixed.SPATIAL_MEAN);
  }

  /** Each example as one row. */
  public static Layer flatten() {
    return new Layer(Fixed.FLATTEN);
  }

  /** Dropout in training. Its masks follow from the seed, the task and the name. */
  public static Layer dropout(String name, double rate) {
    return new Layer(new Dropout(name, rate));
  }

  /**
   * DropBlock in training: zeroes squares of each channel, about this share of all values, and
   * divides by the share that is kept.
   *
   * @param warmUp the iterations of a run over which the rate rises from 0; outside a run it is
   *     full
   */
  public static Layer dropBlock(String name, double rate, int size, int warmUp) {
    return new Layer(new DropBlock(name, rate, size, warmUp));
  }

  /** The sum of two lists of layers on the same input. An empty list gives the input itself. */
  public static Layer residual(List<Layer> main, List<Layer> shortcut) {
    return new Layer(new Residual(operations(main), operations(shortcut)));
  }

  private static List<Operation> operations(List<Layer> layers) {
    return layers.stream().map(Layer::operation).toList();
  }
}
