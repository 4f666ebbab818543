package org.maml4j.experiments.internal.resolve;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.catalog.PluginLoader;
import org.maml4j.experiments.internal.catalog.PluginLoader.Found;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.catalog.ReservedNames;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;

/** An option that picks a spec by name: a built-in, or else a plugin's. */
final class Choice<S extends Spec<S>> {
  private final Class<S> kind;
  private final Option<String> option;

  /** Declares the option, with its default in words and as a rule. */
  Choice(
      Class<S> kind,
      String name,
      String help,
      Group group,
      String usualText,
      Function<Settings, S> usual) {
    this.kind = kind;
    this.option =
        Option.of(
                name,
                kind == ModelSpec.class ? Kind.wordOrPath(ModuleFile::isNamedBy) : Kind.word(),
                "%s: %s, or a plugin's.".formatted(help, String.join(", ", names(spec -> true))))
            .orElse(usualText, earlier -> usual.apply(earlier).name())
            .brings(
                (chosen, earlier) ->
                    PreferredDefaults.of(refined(find(chosen, earlier), earlier), option()))
            .in(group, Role.SIGNATURE);
  }

  Option<String> option() {
    return option;
  }

  S spec(Settings settings) {
    return refined(find(settings.get(option), settings), settings);
  }

  private S refined(S spec, Settings settings) {
    return spec instanceof DataSpec data ? kind.cast(data.under(OwnOptions.early(settings))) : spec;
  }

  boolean has(Settings settings, Trait trait) {
    return spec(settings).has(trait);
  }

  List<S> builtIn() {
    return Catalog.all(kind);
  }

  /** Names the built-ins that pass a test. */
  List<String> names(Predicate<S> test) {
    return builtIn().stream().filter(test).map(Spec::name).toList();
  }

  /** Completes "It needs …" with the built-ins that pass a test. */
  String oneOf(Predicate<S> test) {
    return "--" + option.name() + " " + String.join(" or ", names(test));
  }

  private S find(String name, Settings settings) {
    Optional<S> builtIn = Catalog.find(kind, name);
    if (ReservedNames.ofSpec(kind, name)) {
      return builtIn.orElseThrow();
    }
    // A jar that is withheld may hold the thing of this name.
    boolean allLoaded =
        PluginTrust.advice(settings.find(OwnOptions.JARS).orElse(List.of())).isEmpty();
    return plugin(name, settings)
        .map(found -> kind.cast(found.spec()))
        .or(() -> builtIn.filter(spec -> allLoaded))
        .orElseThrow(() -> new InputException(unknown(name, settings)));
  }

  private String unknown(String name, Settings settings) {
    Optional<String> withheld =
        PluginTrust.advice(settings.find(OwnOptions.JARS).orElse(List.of()));
    if (withheld.isPresent()) {
      return "The %s \"%s\" comes from a plugin. %s".formatted(option.name(), name, withheld.get());
    }
    if (kind == DataSpec.class && settings.find(EnvironmentOptions.ENV).isPresent()) {
      return "--env is \"%s\", but must be one of %s, or come from a --plugin."
          .formatted(name, EnvironmentOptions.builtIn());
    }
    return "--%s is \"%s\", but must be one of %s, or come from a --plugin."
        .formatted(
            option.name(),
            name,
            Stream.concat(builtIn().stream(), plugins(settings).map(Found::spec))
                .map(Spec::name)
                .distinct()
                .collect(Collectors.joining(", ")));
  }

  /** Returns the plugin that was picked, unless a built-in was. */
  Optional<Found> plugin(Settings settings) {
    String name = settings.get(option);
    if (!ReservedNames.ofSpec(kind, name)) {
      return plugin(name, settings);
    } else if (settings.find(OwnOptions.JARS).isPresent() && plugin(name, settings).isPresent()) {
      throw new InputException(
          "A plugin is named %s, as a built-in --%s is. Rename it.".formatted(name, option.name()));
    }
    return Optional.empty();
  }

  private Optional<Found> plugin(String name, Settings settings) {
    return plugins(settings).filter(found -> found.spec().name().equals(name)).findFirst();
  }

  private Stream<Found> plugins(Settings settings) {
    return PluginLoader.with(settings.find(OwnOptions.JARS).orElse(List.of())).stream()
        .filter(found -> kind.isInstance(found.spec()));
  }

  /** Says which built-ins prefer a default for an option, such as {@code 64 for omniglot-fc}. */
  Stream<String> describeDefaults(Option<?> other) {
    return builtIn().stream()
        .filter(spec -> spec.defaults().containsKey(other.name()))
        .collect(
            Collectors.groupingBy(
                spec ->
                    Objects.requireNonNull(spec.defaults().get(other.name())).value().toString(),
                LinkedHashMap::new,
                Collectors.mapping(Spec::name, Collectors.joining(", "))))
        .entrySet()
        .stream()
        .map(each -> each.getKey() + " for " + each.getValue());
  }
}
