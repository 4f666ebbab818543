package org.maml4j.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.options.ConfigFile;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.RunOptions;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Carries the library's option declarations to picocli, and the parsed words back. */
record Arguments(ParseResult parsed, Sources sources) {
  private static final String JSON = "--json";

  static OptionSpec json() {
    return OptionSpec.builder(JSON).description("Prints the result as one JSON value.").build();
  }

  /** Declares the options of some groups, each under its heading. */
  static void declare(CommandSpec spec, Group... groups) {
    for (Group group : groups) {
      ArgGroupSpec.Builder section =
          ArgGroupSpec.builder().validate(false).heading("%n" + group.title() + ":%n");
      Options.in(group).forEach(option -> section.addArg(spec(option).build()));
      spec.addArgGroup(section.build());
    }
  }

  /** Declares options whose defaults are a run's own. */
  static void declareOverrides(CommandSpec spec, Stream<Option<?>> options) {
    options.forEach(
        option ->
            spec.addOption(spec(option).description(option.help().replace("%", "%%")).build()));
  }

  /** Declares the options that bring many others. */
  static void declareSources(CommandSpec spec) {
    String presets = String.join(", ", ConfigFile.presetNames());
    spec.addArgGroup(
        ArgGroupSpec.builder()
            .validate(false)
            .heading(
                "%nOptions from elsewhere; each overrides those above it, and the command line"
                    + " all:%n")
            .addArg(own("--from", "RUN", "Takes a run's options.").build())
            .addArg(own("--preset", "NAME", "Takes built-in options: " + presets + ".").build())
            .addArg(own("--config", "FILE", "Takes options from JSON or YAML.").build())
            .build());
  }

  /** Starts on an option that picocli leaves as text, for its declaration to parse. */
  static OptionSpec.Builder spec(Option<?> option) {
    String fallback = Options.describeDefault(option);
    String help = option.help() + (fallback.isEmpty() ? "" : " Default: " + fallback + ".");
    OptionSpec.Builder builder =
        OptionSpec.builder("--" + option.name())
            .paramLabel(option.kind().label())
            .description(help.replace("%", "%%"));
    return switch (option.kind().arity()) {
      case FLAG -> builder.type(String.class).arity("0..1").fallbackValue("true");
      case ONE -> builder.type(String.class);
      case MANY -> builder.type(List.class).auxiliaryTypes(String.class).arity("1..*");
      case REPEATED -> builder.type(List.class).auxiliaryTypes(String.class).arity("1");
    };
  }

  /** Declares an option of one command alone, which takes one word. */
  static OptionSpec.Builder own(String name, String label, String help) {
    return OptionSpec.builder(name).paramLabel(label).description(help).type(String.class);
  }

  /** Returns the options of these groups that were given. */
  Config config(Group... groups) {
    return over(typed(groups), file().map(Config::read).orElse(Config.defaults()));
  }

  /** Returns those of them that are on the command line itself. */
  Config typed(Group... groups) {
    return overrides(Stream.of(groups).flatMap(group -> Options.in(group).stream()));
  }

  /** Returns {@code --config}, to be read as a file that may lie among other people's runs. */
  Optional<Path> file() {
    Option<String> runsDir = RunOptions.RUNS_DIR;
    word(runsDir.name()).map(dir -> Path.of(runsDir.parse(dir))).ifPresent(PluginTrust::distrust);
    return word("--config").map(Path::of);
  }

  /** Returns those of some options that were typed. */
  Config overrides(Stream<Option<?>> options) {
    Map<String, @Nullable Object> given = new LinkedHashMap<>();
    options
        .map(Option::name)
        .forEach(name -> given.put(name, parsed.matchedOptionValue(name, null)));
    return Config.of(given);
  }

  /** Puts the command line's options on top of those from elsewhere. */
  Config over(Config typed, Config file) {
    Option<String> runsDir = RunOptions.RUNS_DIR;
    Object filed = file.toMap().getOrDefault(runsDir.name(), runsDir.defaultText());
    String runs =
        runsDir.kind().parse(runsDir.name(), word(runsDir.name()).orElse(filed.toString()));
    word("--from")
        .ifPresent(
            name ->
                sources.add(
                    "--from " + name, Config.fromRun(Experiments.findRun(Path.of(runs), name))));
    word("--preset").ifPresent(sources::addPreset);
    word("--config").ifPresent(name -> sources.add("--config " + name, file));
    return sources.under(typed);
  }

  private Optional<String> word(String option) {
    return Optional.ofNullable(parsed.matchedOptionValue(option, null));
  }

  /** Returns the word after an option that is required or has a default. */
  String text(String name) {
    return parsed.commandSpec().findOption(name).getValue();
  }

  /** Returns that word as a value of some kind. */
  <T> T value(String name, Kind<T> kind) {
    return kind.parse(name, text(name));
  }

  /** Returns it likewise, if the option was typed. */
  <T> Optional<T> given(String name, Kind<T> kind) {
    return parsed.hasMatchedOption(name) ? Optional.of(value(name, kind)) : Optional.empty();
  }

  boolean wantsJson() {
    return parsed.hasMatchedOption(JSON);
  }
}
