package org.maml4j.cli;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.resolve.Options;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Fits a message of the library to the command that was typed. The library names every option that
 * would help, and does not know which of them this command takes, or where their values came from.
 */
record Advice(Arguments arguments) {
  private static final String OPTION = "--[a-z][a-z0-9-]*";
  private static final Pattern NAMED = Pattern.compile("(?<![\\w/\"-])" + OPTION);

  /** Such as "--ways, --shots or --image-size". */
  private static final Pattern CHOICES =
      Pattern.compile(OPTION + "(?:, " + OPTION + ")*,? or " + OPTION);

  /** Such as ", or turn testing off with --test-tasks 0". */
  private static final Pattern ALTERNATIVE = Pattern.compile(", or [^,.;]*(?=[,.;])");

  /** The option in such as "--offline or MAML_OFFLINE". */
  private static final Pattern BESIDE_VARIABLE = Pattern.compile(OPTION + " or (?=MAML_)");

  /** Returns the message without the remedies that are not on offer, and with values' origins. */
  String fit(String message) {
    String typed = NAMED.matcher(message).replaceAll(found -> asTyped(found.group()));
    String fewer = CHOICES.matcher(typed).replaceAll(found -> offered(found.group()));
    String fitted = withoutForeign(ALTERNATIVE, withoutForeign(BESIDE_VARIABLE, fewer));
    Stream<String> origins =
        named(fitted)
            .filter(option -> !isForeign(option))
            .flatMap(option -> origin(option, fitted).stream());
    return Stream.concat(Stream.concat(Stream.of(fitted), origins), foreign(fitted).stream())
        .collect(Collectors.joining(fitted.contains("\n") ? "\n" : " "));
  }

  private String withoutForeign(Pattern part, String message) {
    return part.matcher(message)
        .replaceAll(
            found -> isForeign(found.group()) ? "" : Matcher.quoteReplacement(found.group()));
  }

  /** Returns the name that the user gave an option under, such as --lr for --meta-lr. */
  private String asTyped(String option) {
    OptionSpec declared = command().findOption(option);
    Stream<String> aliases = declared == null ? Stream.of() : Stream.of(declared.names());
    // Where a run is only tested, --shots means --test-shots.
    String plain = readsRun() ? option.replaceFirst("^--test-", "--") : option;
    List<String> words =
        arguments.parsed().originalArgs().stream()
            .map(word -> word.replaceFirst("(?s)=.*", ""))
            .toList();
    return Stream.concat(Stream.of(option, plain), aliases)
        .filter(words::contains)
        .findFirst()
        .orElse(option);
  }

  private boolean readsRun() {
    return command().findOption("--checkpoint") != null;
  }

  private String offered(String choices) {
    List<String> taken = named(choices).filter(option -> !isForeign(option)).toList();
    int last = taken.size() - 1;
    if (last < 0) {
      return choices;
    }
    return (last == 0 ? "" : String.join(", ", taken.subList(0, last)) + " or ") + taken.get(last);
  }

  /** Tells whether the text names options of train, and none that this command takes. */
  private boolean isForeign(String text) {
    return named(text).anyMatch(option -> Options.has(option.substring(2)))
        && named(text).allMatch(option -> command().findOption(option) == null);
  }

  private Optional<String> foreign(String message) {
    List<String> options = named(message).filter(this::isForeign).toList();
    String verb = options.size() == 1 ? "is an option" : "are options";
    return Optional.of(
            "%s %s of train, not of %s."
                .formatted(String.join(", ", options), verb, command().name()))
        .filter(text -> !options.isEmpty());
  }

  private Optional<String> origin(String option, String message) {
    String name = option.substring(2);
    if (!Options.has(name) || arguments.parsed().hasMatchedOption(option)) {
      return Optional.empty();
    }

    String usual = readsRun() ? "the run's own" : "its default";
    return arguments
        .sources()
        .describe(name)
        .filter(unsaid -> !message.startsWith(Sources.OTHER_ALGORITHM))
        .or(
            () ->
                Optional.of("%s was not given, so that is %s.".formatted(option, usual))
                    .filter(
                        blamed -> message.matches("(?s)" + option + " (is|has|\\S+ cannot) .*")));
  }

  private CommandSpec command() {
    return arguments.parsed().commandSpec();
  }

  private static Stream<String> named(String text) {
    return NAMED.matcher(text).results().map(MatchResult::group).distinct();
  }
}
