package org.maml4j.cli;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.maml4j.experiments.internal.resolve.Options;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Recognises a request for help, and answers it: on one screen, or in full. */
final class Help {
  static final String ALL = "--help-all";

  private static final String FULL_IN_A_PIPE = "--help";
  private static final Set<String> FLAGS =
      Set.of(ALL, FULL_IN_A_PIPE, "-h", "-help", "--h", "-?", "/?", "/h", "--usage");
  private static final Set<String> WORDS = Set.of("help", "?");
  private static final int COLUMNS = 80;

  private static final String OVERVIEW =
      """
      Usage: java -jar maml.jar [COMMAND] [OPTIONS]
      MAML and few-shot learning. Without a command it is train. For example:
        java -jar maml.jar --ways 5 --shots 1 --fast-lr 0.5 --iterations 500

        train     Meta-trains or resumes, then tests on unseen classes
        eval      Tests a run's checkpoint after each inner step
        predict   Adapts on a few images of each class, and names other images
        data      Checks a data set, and lists its classes and splits
        episodes  Writes tasks as tensors or as a picture
        export    Writes a run's weights for PyTorch
        average   Writes the mean of a run's kept checkpoints
        extract   Writes a run's features of a split's images
        probe     Trains a linear classifier on such features
        runs      Lists runs, ranked by validation
        compare   Gives the differences between runs
        sweep     Trains a grid of runs, and ranks them
        table     Makes a paper's table of some runs
        report    Writes one HTML page about some runs

      COMMAND -h shows a command's usual options, and COMMAND --help-all every one.
      --version shows the versions. The manual starts at docs/command-line.md.
      """;

  /** The options of a run that a short help shows, in a line each. */
  private static final Map<String, String> USUAL =
      Map.ofEntries(
          Map.entry("--preset", "Takes built-in options, such as paper-sinusoid."),
          Map.entry("--config", "Takes options from JSON or YAML."),
          Map.entry("--dataset", "Such as omniglot, or folder for your images."),
          Map.entry("--data-dir", "Where the data is."),
          Map.entry("--ways", "Classes in a task."),
          Map.entry("--shots", "Examples of each class to adapt on."),
          Map.entry("--model", "The network, such as cnn4."),
          Map.entry("--algorithm", "The method, such as maml or protonet."),
          Map.entry("--fast-lr", "The inner learning rate."),
          Map.entry("--adaptation-steps", "Inner steps on each task."),
          Map.entry("--iterations", "Outer steps."),
          Map.entry("--meta-lr", "The outer learning rate."),
          Map.entry("--runs-dir", "Holds the runs' folders."));

  private Help() {}

  /** Tells whether the words ask for help, whatever else is wrong with them. */
  static boolean isAsked(List<String> args, Set<String> commands) {
    int place = !args.isEmpty() && commands.contains(args.get(0)) ? 1 : 0;
    return args.stream().takeWhile(word -> !word.equals("--")).anyMatch(FLAGS::contains)
        || (args.size() > place
            && WORDS.contains(args.get(place))
            && (place == 0 || !new File(args.get(place)).exists()));
  }

  /**
   * Returns the help on the command among the first two words, or else the overview.
   *
   * @param onScreen whether a person reads it; a script gets all of a command's options
   */
  static String answer(List<String> args, CommandLine root, boolean onScreen) {
    Map<String, CommandLine> commands = root.getSubcommands();
    Optional<CommandLine> named =
        args.stream().limit(2).map(commands::get).filter(Objects::nonNull).findFirst();
    if (named.isEmpty()) {
      return args.contains(ALL)
          ? commands.values().stream().map(Help::full).collect(Collectors.joining("\n"))
          : OVERVIEW;
    }
    boolean all = args.contains(ALL) || (args.contains(FULL_IN_A_PIPE) && !onScreen);
    return all ? full(named.get()) : brief(named.get().getCommandSpec());
  }

  private static String full(CommandLine command) {
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  private static String brief(CommandSpec command) {
    CommandSpec brief = CommandSpec.create().name(command.qualifiedName());
    brief
        .usageMessage()
        .width(COLUMNS)
        .longOptionsMaxWidth(26)
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .description(command.usageMessage().description())
        .footer("%nFor every option: " + command.name() + " " + ALL);
    command
        .positionalParameters()
        .forEach(each -> brief.addPositional(PositionalParamSpec.builder(each).build()));
    for (OptionSpec option : command.options()) {
      String name = option.longestName();
      boolean own =
          option.group() == null
              && !Options.has(name.substring(2))
              && !option.usageHelp()
              && !option.versionHelp();
      boolean renamed = option.names().length > 1 && Options.has(name.substring(2));
      if (USUAL.containsKey(name) && !renamed) {
        brief.addOption(Arguments.own(name, option.paramLabel(), USUAL.get(name)).build());
      } else if (own || renamed) {
        brief.addOption(option.toBuilder().build());
      }
    }
    return full(new CommandLine(brief));
  }
}
