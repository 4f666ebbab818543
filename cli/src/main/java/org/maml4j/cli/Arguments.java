package org.maml4j.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.setup.Options;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Carries the library's option declarations to picocli, and the parsed words back. */
record Arguments(ParseResult parsed) {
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
    };
  }

  /** Declares an option of one command alone, which takes one word. */
  static OptionSpec.Builder own(String name, String label, String help) {
    return OptionSpec.builder(name).paramLabel(label).description(help).type(String.class);
  }

  /** Returns the options of these groups that were given. */
  Config config(Group... groups) {
    Map<String, @Nullable Object> given = new LinkedHashMap<>();
    for (Group group : groups) {
      for (Option<?> option : Options.in(group)) {
        given.put(option.name(), parsed.matchedOptionValue(option.name(), null));
      }
    }
    return Config.of(given);
  }

  /** Returns the word after an option that is required or has a default. */
  String text(String name) {
    return parsed.commandSpec().findOption(name).getValue();
  }

  /** Returns that word as a value of some kind. */
  <T> T value(String name, Kind<T> kind) {
    return kind.parse(name, text(name));
  }

  boolean wantsJson() {
    return parsed.hasMatchedOption(JSON);
  }
}
