package org.maml4j.experiments.plugin;

import java.util.Map;
import org.maml4j.experiments.internal.catalog.PluginLoader;
import org.maml4j.experiments.internal.catalog.PluginSpecs;

/**
 * Something that {@code --algorithm}, {@code --model} or {@code --dataset} can name. List its class
 * in {@code META-INF/services/org.maml4j.experiments.plugin.Plugin}, on the class path or in a
 * {@code --plugin} jar. Its code and its options enter a run's signature.
 *
 * <p>It either returns a spec, as a built-in does, or else gives a name and a factory.
 */
public sealed interface Plugin permits AlgorithmPlugin, NetworkPlugin, DataSetPlugin {
  /** Returns its name, in lower case. A plugin that gives a spec needs none of these methods. */
  default String name() {
    return PluginSpecs.of(this).get(0).name();
  }

  /**
   * Declares the options that {@code --set} and {@code --grid} can change. Each default is a
   * Double, Integer, Boolean or String, and so fixes the option's type.
   */
  default Map<String, Object> options() {
    return Map.of();
  }

  /**
   * Returns other defaults for built-in options, such as {@code fast-lr}. A network's come too late
   * for those of the data and the tasks.
   */
  default Map<String, Object> defaults() {
    return Map.of();
  }

  /**
   * Makes a plugin known in this JVM without a jar, in place of any earlier one of its name. Its
   * fields enter the signature only if it is a record, so declare settings as {@link #options}.
   */
  static void register(Plugin plugin) {
    PluginLoader.register(plugin);
  }
}
