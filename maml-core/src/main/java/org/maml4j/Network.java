package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.maml4j.internal.blocks.BlockNetwork;

/**
 * A function of named parameters, in two parts: a body that makes features and a head that makes
 * outputs. It holds no weights and no other state, so adapted weights are simply other parameters,
 * and many threads can use one network.
 */
public interface Network {
  /**
   * Returns a DJL block as a network. If it is a {@code SequentialBlock} that ends in a {@code
   * Linear}, that is the head; otherwise there is none.
   *
   * @param input the shape of one example
   * @see #of(Block, Block, Shape)
   */
  static Network of(Block block, Shape input) {
    return BlockNetwork.of(block, input);
  }

  /**
   * Returns two DJL blocks as a network, whose parameters have names such as {@code body.0.weight}
   * and {@code head.bias}. Those that are initialised start from a copy of their values, and the
   * others from their initializers and the seed. Training never changes the blocks.
   *
   * @param input the shape of one example
   */
  static Network of(Block body, Block head, Shape input) {
    return BlockNetwork.of(body, head, input);
  }

  /** Returns the initial value of every parameter, in a fixed order, from the seed alone. */
  Map<String, PlainArray> init(long seed);

  /** Maps inputs {@code [example, …]} to features {@code [example, feature]}. */
  NDArray body(Parameters parameters, NDArray x, Context context);

  /** Maps features to outputs {@code [example, output]}. Without a head, they are the same. */
  default NDArray head(Parameters parameters, NDArray features, Context context) {
    return features;
  }

  /** Runs the body, then the head. */
  default NDArray forward(Parameters parameters, NDArray x, Context context) {
    return head(parameters, body(parameters, x, context), context);
  }

  /** Returns the names of the parameters that neither the inner nor the outer loop may change. */
  default Set<String> frozen() {
    return Set.of();
  }

  /**
   * Names the layers that call {@link Context#normalize}. Each has the parameters {@code
   * NAME.weight} and {@code NAME.bias}.
   */
  default List<String> norms() {
    return List.of();
  }

  /**
   * Returns values for what PyTorch's state dict lists and a run may lack, such as buffers. A
   * norm's running statistics start from {@code NAME.running_mean} and {@code NAME.running_var}, if
   * they are here.
   */
  default Map<String, PlainArray> buffers() {
    return Map.of();
  }

  /** Returns what a run should tell its user, such as that the results will not repeat. */
  default List<String> warnings() {
    return List.of();
  }

  /** Returns this network with more parameters frozen, such as {@code "features.0.*"}. */
  default Network freeze(String... patterns) {
    return new FrozenNetwork(this, patterns);
  }

  /** Returns this network's body under another head, a function of the parameters and features. */
  default Network withHead(BiFunction<Parameters, NDArray, NDArray> head) {
    return new OtherHead(this, head);
  }

  /** Returns this network at parameters that each pass first computes from those it is given. */
  default Network withParameters(UnaryOperator<Parameters> compute) {
    return new ComputedParameters(this, compute);
  }
}
