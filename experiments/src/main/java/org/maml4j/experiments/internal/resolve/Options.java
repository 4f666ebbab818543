package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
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
              List.<Option<?>>of(
                  OwnOptions.JARS, EnvironmentOptions.ENV, InnerOptions.ALGORITHM.option()),
              DataOptions.OPTIONS,
              TaskOptions.OPTIONS,
              PixelOptions.OPTIONS,
              ModelOptions.OPTIONS,
              List.<Option<?>>of(OwnOptions.SET),
              InnerOptions.OPTIONS,
              OwnOptions.flags(InnerOptions.ALGORITHM),
              OwnOptions.flags(DataOptions.DATASET),
              OwnOptions.flags(ModelOptions.MODEL),
              List.<Option<?>>of(OuterOptions.META_BATCH_SIZE),
              Periods.OPTIONS,
              HeadOptions.OPTIONS,
              List.<Option<?>>of(EnvironmentOptions.LATER_RATE),
              OuterOptions.OPTIONS,
              ComputeOptions.OPTIONS,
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
    String hint =
        Spelling.nearest(name, ALL.stream().map(Option::name).toList())
            .map("Did you mean \"%s\"?"::formatted)
            .orElse("train --help-all lists them.");
    throw new InputException("There is no option \"%s\". %s".formatted(name, hint));
  }

  /** Returns the value of every option that has one. */
  public static Map<String, Object> values(Config config) {
    return resolve(config).toMap();
  }

  static Settings resolve(Config config) {
    return Settings.resolve(ALL, ModuleFile.expand(config).toMap());
  }

  /** Picks the stored options that pass a test. One that this version does not know passes none. */
  public static Map<String, Object> pick(Map<String, Object> stored, Predicate<Option<?>> test) {
    Map<String, Object> picked = new TreeMap<>();
    for (Option<?> option : ALL) {
      Object value = stored.get(option.name());
      if (value != null && test.test(option)) {
        picked.put(option.name(), option.parse(value));
      }
    }
    return picked;
  }

  static Stream<Choice<?>> choices() {
    return Stream.of(InnerOptions.ALGORITHM, DataOptions.DATASET, ModelOptions.MODEL);
  }

  /** Says what an option's default is, with those that other choices bring. */
  public static String describeDefault(Option<?> option) {
    Stream<String> brought = choices().flatMap(choice -> choice.describeDefaults(option));
    return Stream.concat(Stream.of(option.defaultText()), brought)
        .filter(phrase -> !phrase.isEmpty())
        .collect(Collectors.joining("; "));
  }
}
