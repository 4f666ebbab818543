package org.maml4j.experiments.internal.setup;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.experiments.internal.plugins.Assignments;
import org.maml4j.experiments.internal.plugins.Catalog;
import org.maml4j.experiments.internal.plugins.Catalog.Found;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.experiments.plugin.PluginOptions;

/** The options that bring plugins into a run, and what the run then holds of them. */
public final class Plugins {
  /** The name of the hash of plugins' code, among a run's fingerprints. */
  static final String FINGERPRINT = "plugin";

  /** The jars to look in. */
  public static final Option<List<String>> JARS =
      Option.of(
              "plugin",
              Kind.path("JAR").repeated(),
              "A jar with your own algorithms, networks or data sets. Its code enters the"
                  + " signature; the path does not.")
          .in(Group.PLUGINS, Role.ENVIRONMENT);

  static final Option<List<String>> SET =
      Option.of(
              Assignments.OPTION,
              Kind.text("NAME=VALUE")
                  .where("like softness=0.1", t -> t.matches("[^=]+=.*"))
                  .repeated(),
              "Sets an option that a plugin declares.")
          .refinedBy(
              (given, s) ->
                  Optional.of(
                          Assignments.complete(declared(s), Assignments.read(given.orElse(null))))
                      .filter(all -> !all.isEmpty()))
          .in(Group.PLUGINS, Role.SIGNATURE);

  private Plugins() {}

  /** Returns what adds the plugins of one kind to a table. */
  static <P extends Plugin, E> BiConsumer<Settings, Table<E>> as(
      Class<P> kind, Function<P, E> entry, Map<String, Object> usualDefaults) {
    return (settings, table) ->
        available(settings, kind)
            .map(found -> kind.cast(found.plugin()))
            .forEach(
                plugin -> {
                  Map<String, Object> defaults = new TreeMap<>(usualDefaults);
                  defaults.putAll(plugin.defaults());
                  table.add(plugin.name(), entry.apply(plugin), defaults);
                });
  }

  private static Stream<Found> available(Settings settings, Class<?> kind) {
    return Catalog.with(settings.find(JARS).orElse(List.of())).stream()
        .filter(found -> kind.isInstance(found.plugin()));
  }

  private static List<Found> used(Settings s) {
    return Stream.of(
            used(s, AlgorithmPlugin.class, Algorithms.TABLE, Algorithms.ALGORITHM),
            used(s, DataSetPlugin.class, DataSets.TABLE, DataSets.DATASET),
            used(s, NetworkPlugin.class, Networks.TABLE, Networks.MODEL))
        .flatMap(Function.identity())
        .toList();
  }

  private static Stream<Found> used(
      Settings settings, Class<?> kind, Table<?> table, Option<String> choice) {
    String name = settings.get(choice);
    if (table.builtIn(name).isEmpty()) {
      return available(settings, kind)
          .filter(found -> found.plugin().name().equals(name))
          .map(found -> checked(found, choice));
    } else if (settings.find(JARS).isPresent()
        && available(settings, kind).anyMatch(found -> found.plugin().name().equals(name))) {
      throw new InputException(
          "A plugin is named %s, as a built-in --%s is. Rename it.".formatted(name, choice.name()));
    }
    return Stream.empty();
  }

  private static Found checked(Found found, Option<String> choice) {
    for (String name : found.plugin().defaults().keySet()) {
      if (Options.all().indexOf(Options.named(name)) <= Options.all().indexOf(choice)) {
        throw new InputException(
            "The plugin %s cannot change the default of --%s, which is settled before --%s. Give that option to the run."
                .formatted(found.plugin().name(), name, choice.name()));
      }
    }
    return found;
  }

  /** Returns those of some assignments that the plugins in these settings have options for. */
  public static List<String> known(@Nullable Object assignments, Settings settings) {
    Map<String, String> values = Assignments.read(assignments);
    values.keySet().retainAll(declared(settings).keySet());
    return values.entrySet().stream().map(Object::toString).toList();
  }

  private static Map<String, Object> declared(Settings settings) {
    Map<String, Object> declared = new TreeMap<>();
    for (Found found : used(settings)) {
      found
          .plugin()
          .options()
          .forEach(
              (name, fallback) -> {
                if (!name.matches("[a-z0-9-]+")
                    || Options.has(name)
                    || declared.put(name, fallback) != null) {
                  throw new InputException(
                      "The plugin %s declares the option \"%s\". Choose a name of lower-case letters, digits and dashes that no other option has."
                          .formatted(found.plugin().name(), name));
                }
              });
    }
    return declared;
  }

  /** Tells whether a plugin that the config chooses has an option of this name. */
  public static boolean declare(Config config, String name) {
    return declared(Options.resolve(config)).containsKey(name);
  }

  static PluginOptions options(Settings settings) {
    Map<String, String> values = Assignments.read(settings.find(SET).orElse(null));
    return name -> {
      String value = values.get(name);
      if (value == null) {
        throw new InputException(
            "A plugin asks for the option \"%s\". Declare it in options().".formatted(name));
      }
      return value;
    };
  }

  /** Returns a hash of the code of the plugins that a run uses, if it uses any. */
  public static Optional<String> fingerprint(Settings settings) {
    String hashes =
        used(settings).stream().map(Found::code).distinct().collect(Collectors.joining("+"));
    return Optional.of(hashes).filter(text -> !text.isEmpty());
  }

  /** Returns a config whose jars are found from any working directory. */
  static Config absolute(Config config) {
    return config.toMap().get(JARS.name()) instanceof List<?> jars
        ? config.with(
            JARS.name(),
            jars.stream().map(jar -> Path.of(jar.toString()).toAbsolutePath()).toList())
        : config;
  }
}
