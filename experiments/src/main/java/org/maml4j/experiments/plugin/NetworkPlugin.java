package org.maml4j.experiments.plugin;

import ai.djl.ndarray.types.Shape;
import org.maml4j.Network;
import org.maml4j.experiments.internal.catalog.PluginSpecs;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** A network for {@code --model}. */
public non-sealed interface NetworkPlugin extends Plugin {
  /**
   * Builds the network.
   *
   * @param input the shape of one example
   * @param outputs the ways, or 1 for the sinusoid
   */
  default Network create(Shape input, int outputs, PluginOptions options) {
    throw PluginSpecs.incomplete(this);
  }

  /** Declares the network: by default, what {@link #create} builds, which may have batch norm. */
  default ModelSpec modelSpec() {
    return PluginSpecs.describe(
        this,
        name ->
            ModelSpec.of(name, run -> create(run.input(), run.outputs(), PluginSpecs.options(run)))
                .with(Trait.BATCH_NORM));
  }
}
