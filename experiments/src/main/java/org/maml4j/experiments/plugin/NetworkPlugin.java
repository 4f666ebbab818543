package org.maml4j.experiments.plugin;

import ai.djl.ndarray.types.Shape;
import org.maml4j.Network;

/** A network for {@code --model}. */
public non-sealed interface NetworkPlugin extends Plugin {
  /**
   * Builds the network.
   *
   * @param input the shape of one example
   * @param outputs the ways, or 1 for the sinusoid
   */
  Network create(Shape input, int outputs, PluginOptions options);
}
