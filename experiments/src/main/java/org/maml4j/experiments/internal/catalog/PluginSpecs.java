package org.maml4j.experiments.internal.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.experiments.plugin.PluginOptions;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;

/** Turns plugins into specs, also those that give a name, options and defaults one by one. */
public final class PluginSpecs {
  private PluginSpecs() {}

  /** Returns a spec for each kind of plugin that this one is. */
  public static List<Spec<?>> of(Plugin plugin) {
    List<Spec<?>> specs = new ArrayList<>();
    if (plugin instanceof AlgorithmPlugin method) {
      specs.add(method.methodSpec());
    }
    if (plugin instanceof DataSetPlugin data) {
      specs.add(data.dataSpec());
    }
    if (plugin instanceof NetworkPlugin model) {
      specs.add(model.modelSpec());
    }
    specs.forEach(spec -> requireHeeded(plugin, spec));
    return specs;
  }

  private static void requireHeeded(Plugin plugin, Spec<?> spec) {
    if (!spec.defaults().keySet().containsAll(plugin.defaults().keySet())
        || !spec.options().stream()
            .map(Hyperparameter::name)
            .toList()
            .containsAll(plugin.options().keySet())) {
      throw new InputException(
          "The plugin %s gives a spec, so its options() and defaults() have no say. Move them into the spec."
              .formatted(spec));
    } else if (spec instanceof MethodSpec
        && !spec.has(Trait.INNER_STEPS)
        && Stream.of("adaptation-steps", "fast-lr").anyMatch(spec.defaults()::containsKey)) {
      throw new InputException(
          "The method %s prefers inner steps or their rate, but would get none. Give its spec Trait.INNER_STEPS."
              .formatted(spec));
    }
  }

  /** Returns the spec for a plugin's name, with the plugin's options and defaults. */
  public static <S extends Spec<S>> S describe(Plugin plugin, Function<String, S> named) {
    // The default name() asks for the spec.
    if (Stream.of(plugin.getClass().getMethods())
        .anyMatch(m -> m.getName().equals("name") && m.getDeclaringClass() == Plugin.class)) {
      throw incomplete(plugin);
    }
    S spec = named.apply(plugin.name());
    for (Map.Entry<String, Object> option : plugin.options().entrySet()) {
      spec = spec.option(Hyperparameter.of(option.getKey(), plain(option.getValue()), ""));
    }
    for (Map.Entry<String, Object> preferred : plugin.defaults().entrySet()) {
      spec = spec.prefer(preferred.getKey(), preferred.getValue());
    }
    return spec;
  }

  private static Object plain(Object usual) {
    if (usual instanceof Integer || usual instanceof Boolean) {
      return usual;
    }
    return usual instanceof Number ? Double.valueOf(usual.toString()) : usual.toString();
  }

  /** Returns a run's values as text. */
  public static PluginOptions options(Hyperparameter.Values run) {
    return name -> run.get(Hyperparameter.of(name, "", ""));
  }

  /** Returns the error for a plugin that says too little. */
  public static InputException incomplete(Plugin plugin) {
    return new InputException(
        "The plugin %s must override either name() and create(), or the method that returns its spec."
            .formatted(plugin.getClass().getName()));
  }
}
