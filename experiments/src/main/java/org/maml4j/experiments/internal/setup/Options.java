package org.maml4j.experiments.internal.setup;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Spelling;

/** The table of all options. Each is declared beside the code that reads it. */
public final class Options {
  /** In the order of resolution: an option's default and condition look only at earlier ones. */
  private static final List<Option<?>> ALL =
      Stream.of(
              List.<Option<?>>of(Plugins.JARS, Algorithms.ALGORITHM),
              DataSets.OPTIONS,
              Pixels.OPTIONS,
              Networks.OPTIONS,
              InitialWeights.OPTIONS,
              List.<Option<?>>of(Plugins.SET),
              InnerOptions.OPTIONS,
              Family.OPTIONS,
              Course.OPTIONS,
              Optimizers.OPTIONS,
              Computing.OPTIONS,
              RunOptions.OPTIONS)
          .flatMap(List::stream)
          .toList();

  private Options() {}

  /** Returns every option, in the order of resolution. */
  public static List<Option<?>> all() {
    return ALL;
  }

  /** Returns the options under a heading. */
  public static List<Option<?>> in(Group group) {
    return ALL.stream().filter(option -> option.group() == group).toList();
  }

  /** Tells whether a built-in option has this name. */
  public static boolean has(String name) {
    return ALL.stream().anyMatch(option -> option.name().equals(name));
  }

  /** Returns the option of that name, or suggests the nearest. */
  public static Option<?> named(String name) {
    for (Option<?> option : ALL) {
      if (option.name().equals(name)) {
        return option;
      }
    }
    String nearest = Spelling.nearest(name, ALL.stream().map(Option::name).toList());
    throw new InputException(
        "There is no option \"%s\". Did you mean \"%s\"?".formatted(name, nearest));
  }

  /** Gives every option its value. */
  public static Settings resolve(Config config) {
    return Settings.resolve(ALL, config.toMap());
  }

  /** Takes a run's options as the defaults, leaving out those that no longer have an effect. */
  static Settings resolve(Config config, Config stored) {
    return Settings.resolve(ALL, config.toMap(), stored.toMap());
  }

  /** Says what an option's default is, with those that other choices bring. */
  public static String describeDefault(Option<?> option) {
    Stream<String> brought =
        Stream.of(Algorithms.TABLE, DataSets.TABLE, Networks.TABLE, Optimizers.TABLE)
            .flatMap(table -> table.describeDefaults(option).stream());
    return Stream.concat(Stream.of(option.defaultText()), brought)
        .filter(phrase -> !phrase.isEmpty())
        .collect(Collectors.joining("; "));
  }
}
