package org.maml4j.experiments.internal.resolve;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.PluginLoader.Found;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.catalog.ReservedNames;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.Spec;

/** The options that specs declare: flags for the built-ins', and {@code --set} for plugins'. */
public final class OwnOptions {

  /** The jars to look in. */
  public static final Option<List<String>> JARS =
      Option.of(
              "plugin",
              Kind.path("JAR").repeated(),
              "A jar with your own algorithms, networks or data sets, or a network exported from"
                  + " PyTorch. Its code enters the signature; the path does not.")
          .in(Group.PLUGINS, Role.ENVIRONMENT, Mark.PREDICTION, Mark.EXTRACTION);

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
          .in(Group.PLUGINS, Role.SIGNATURE, Mark.PREDICTION, Mark.EXTRACTION);

  private OwnOptions() {}

  /** Returns a flag for each option that a built-in of this choice declares. */
  static <S extends Spec<S>> List<Option<?>> flags(Choice<S> choice) {
    return choice.builtIn().stream()
        .flatMap(spec -> spec.options().stream())
        .distinct()
        .<Option<?>>map(own -> flag(choice, own))
        .toList();
  }

  private static <S extends Spec<S>, T> Option<T> flag(Choice<S> choice, Hyperparameter<T> own) {
    Predicate<S> declares = spec -> spec.options().contains(own);
    Mark[] marks = own.isTrainingOnly() ? new Mark[] {Mark.TRAINING_ONLY} : new Mark[0];
    Option.Builder<T> flag = Option.of(own.name(), Kind.of(own), own.help()).orElse(own.usual());
    // A flag that came after the first release leaves the signatures of earlier runs alone.
    return (ReservedNames.ofOption(own.name()) ? flag : flag.neutral(own.usual()))
        .needs(choice.oneOf(declares), s -> declares.test(choice.spec(s)))
        .in(choice.option().group(), Role.SIGNATURE, marks);
  }

  private static Stream<Hyperparameter<?>> ofBuiltIns() {
    return Options.choices()
        .flatMap(choice -> choice.builtIn().stream())
        .flatMap(spec -> spec.options().stream());
  }

  /** Tells whether a built-in spec declares an option of this name, as a plugin may too. */
  public static boolean isFlag(String name) {
    return ofBuiltIns().anyMatch(own -> own.name().equals(name));
  }

  /** Returns a stored run's options, with the usual value of each flag that its specs got later. */
  public static Map<String, Object> completed(Map<String, Object> stored) {
    Map<String, Object> options = new LinkedHashMap<>(stored);
    Options.choices()
        .forEach(
            choice ->
                choice.builtIn().stream()
                    .filter(spec -> spec.name().equals(stored.get(choice.option().name())))
                    .flatMap(spec -> spec.options().stream())
                    .forEach(own -> options.putIfAbsent(own.name(), own.usual())));
    return options;
  }

  private static Stream<Found> used(Settings settings) {
    return Options.choices().flatMap(choice -> choice.plugin(settings).stream());
  }

  /** Returns the options of the run's plugins, less those that they took over from a built-in. */
  static Map<String, Hyperparameter<?>> declared(Settings settings) {
    Map<String, Hyperparameter<?>> declared = new TreeMap<>();
    for (Found found : used(settings).toList()) {
      for (Hyperparameter<?> own : found.spec().options()) {
        String name = own.name();
        if (!name.matches("[a-z0-9-]+")
            || (ReservedNames.ofOption(name) && !isFlag(name))
            || (ofBuiltIns().noneMatch(own::equals) && declared.put(name, own) != null)) {
          throw new InputException(
              "The plugin %s declares the option \"%s\". Choose a name of lower-case letters, digits and dashes that no other option has."
                  .formatted(found.spec(), name));
        }
      }
    }
    return declared;
  }

  /** Returns those of some assignments that the plugins in these settings have options for. */
  static List<String> known(@Nullable Object assignments, Settings settings) {
    Map<String, String> values = Assignments.read(assignments);
    values.keySet().retainAll(declared(settings).keySet());
    return values.entrySet().stream().map(Object::toString).toList();
  }

  /** Tells whether a plugin that the config chooses has an option of this name. */
  public static boolean declare(Config config, String name) {
    return declared(Options.resolve(config)).containsKey(name);
  }

  /** Returns the values of the chosen specs' options. */
  static Hyperparameter.Values values(Settings settings) {
    Map<String, Object> flags = settings.toMap();
    Map<String, String> assigned = Assignments.read(settings.find(SET).orElse(null));
    return new Hyperparameter.Values() {
      @Override
      public <T> T get(Hyperparameter<T> option) {
        Object value =
            (ofBuiltIns().anyMatch(option::equals) ? flags : assigned).get(option.name());
        if (value == null) {
          throw new InputException(
              "A plugin asks for the option \"%s\". Declare it in options(), or in its spec."
                  .formatted(option.name()));
        }
        return Kind.of(option).parse(option.name(), value);
      }
    };
  }

  /** Returns those values before they are resolved, for a spec whose traits depend on them. */
  static Hyperparameter.Values early(Settings settings) {
    return new Hyperparameter.Values() {
      @Override
      public <T> T get(Hyperparameter<T> option) {
        Optional<?> given =
            ofBuiltIns().anyMatch(option::equals)
                ? settings.raw(option.name())
                : settings
                    .raw(SET.name())
                    .map(SET::parse)
                    .map(all -> Assignments.read(all).get(option.name()));
        return given
            .map(value -> Kind.of(option).parse(option.name(), value))
            .orElse(option.usual());
      }
    };
  }

  /** Returns a hash of the code of the plugins that a run uses; empty if it uses none. */
  static String code(Settings settings) {
    return used(settings).map(Found::code).distinct().collect(Collectors.joining("+"));
  }

  /** Returns a config whose jars are found from any working directory. */
  public static Config absolute(Config asked) {
    Config config = ModuleFile.expand(asked);
    return withJars(
        config,
        PluginTrust.allowed(jars(config.toMap())).stream()
            .map(jar -> Path.of(jar).toAbsolutePath().toString())
            .toList());
  }

  /** Returns the jars that some options list. */
  public static List<String> jars(Map<String, Object> options) {
    return Optional.ofNullable(options.get(JARS.name())).map(JARS::parse).orElse(List.of());
  }

  static Config withJars(Config config, List<String> jars) {
    return jars.isEmpty() ? config.without(JARS.name()) : config.with(JARS.name(), jars);
  }
}
