package org.maml4j.experiments.plugin;

import org.maml4j.Algorithm;
import org.maml4j.experiments.internal.catalog.PluginSpecs;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/** A method for {@code --algorithm}. */
public non-sealed interface AlgorithmPlugin extends Plugin {
  /** Builds the algorithm. Steps, rate and network reach it through its episodes. */
  default Algorithm create(PluginOptions options) {
    throw PluginSpecs.incomplete(this);
  }

  /** Declares the method: by default, what {@link #create} builds, with MAML's options. */
  default MethodSpec methodSpec() {
    return PluginSpecs.describe(
        this,
        name ->
            MethodSpec.of(name, run -> create(PluginSpecs.options(run)))
                .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER));
  }
}
