package org.maml4j.experiments.plugin;

import org.maml4j.Algorithm;

/** A method for {@code --algorithm}. */
public non-sealed interface AlgorithmPlugin extends Plugin {
  /** Builds the algorithm. Steps, rate and network reach it through its episodes. */
  Algorithm create(PluginOptions options);
}
