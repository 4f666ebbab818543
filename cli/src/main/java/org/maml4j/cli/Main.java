package org.maml4j.cli;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.options.Spelling;
import org.maml4j.experiments.internal.store.Versions;
import org.maml4j.formats.internal.files.Json;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code maml.jar}: picks the command, and turns failures into exit codes. */
public final class Main {
  private static final int FAILED = 1;
  private static final int WRONG_INPUT = 2;
  private static final String LOST_OUTPUT =
      "Standard output did not take the result. Check for a full disk or a closed pipe.";
  private static final String DEFAULT_COMMAND = "train";
  private static final Set<String> OWN_OPTIONS = Set.of("-h", "--help", "-V", "--version");

  private final Map<String, Command> commands = new LinkedHashMap<>();
  private final PrintWriter out;
  private final Display display;
  private final Signals signals;

  Main(PrintWriter out, Display display) {
    this.signals = new Signals(display);
    this.out = out;
    this.display = display;
    commands.put(DEFAULT_COMMAND, new TrainCommand());
    commands.put("eval", new EvalCommand());
    commands.put("predict", new PredictCommand());
    commands.put("data", new DataCommand());
    commands.put("episodes", new EpisodesCommand());
    commands.put("export", new ExportCommand());
    commands.put("average", new AverageCommand());
    commands.put("extract", new ExtractCommand());
    commands.put("probe", new ProbeCommand());
    commands.put("runs", new RunsCommand());
    commands.put("compare", new CompareCommand());
    commands.put("sweep", new SweepCommand());
    commands.put("report", new ReportCommand());
  }

  /** Runs a command and exits with its status. */
  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    PrintWriter out = new PrintWriter(System.out, true, Charset.defaultCharset());
    PrintWriter err = new PrintWriter(System.err, true, Charset.defaultCharset());
    Display display = Terminal.isStandardError() ? new BarDisplay(err) : new PlainDisplay(err);
    Main main = new Main(out, display);
    main.signals.install();
    System.exit(main.signals.statusOr(main.run(args)));
  }

  int run(String... args) {
    try {
      try {
        Encoding.requireWhole(args);
        execute(parser().parseArgs(withCommand(args)));
        return out.checkError() ? fail(FAILED, LOST_OUTPUT) : 0;
      } finally {
        display.finish();
      }
    } catch (StoppedException e) {
      display.line(String.valueOf(e.getMessage()));
      signals.requeueIfAsked();
      return FAILED;
    } catch (ParameterException e) {
      return fail(WRONG_INPUT, explain(e));
    } catch (InputException | InvalidPathException e) {
      return fail(WRONG_INPUT, e.getMessage());
    } catch (DivergedException | UncheckedIOException e) {
      return fail(FAILED, e.getMessage());
    } catch (OutOfMemoryError e) {
      return fail(
          FAILED,
          "Java ran out of memory. Ask for less (--micro-batch, --width, --count), or give it more,"
              + " as in java -Xmx8g -jar maml.jar.");
    }
  }

  private int fail(int status, @Nullable String message) {
    display.line("Error: " + message);
    return status;
  }

  private static String[] withCommand(String[] args) {
    boolean implied =
        args.length == 0 || (args[0].startsWith("-") && !OWN_OPTIONS.contains(args[0]));
    return implied
        ? Stream.concat(Stream.of(DEFAULT_COMMAND), Stream.of(args)).toArray(String[]::new)
        : args;
  }

  private CommandLine parser() {
    CommandSpec root =
        CommandSpec.create().name("java -jar maml.jar").mixinStandardHelpOptions(true);
    root.usageMessage()
        .customSynopsis("java -jar maml.jar [COMMAND] [OPTIONS]")
        .description("MAML and few-shot learning. Without a command it is train.");
    commands.forEach(
        (name, command) -> {
          CommandSpec spec = CommandSpec.create().mixinStandardHelpOptions(true);
          spec.usageMessage().abbreviateSynopsis(true).sortOptions(false);
          command.declare(spec);
          spec.addOption(Arguments.json());
          root.addSubcommand(name, spec);
        });
    return new CommandLine(root)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setOverwrittenOptionsAllowed(true);
  }

  private void execute(ParseResult root) {
    ParseResult parsed = root.hasSubcommand() ? root.subcommand() : root;
    CommandLine line = parsed.commandSpec().commandLine();
    if (root.isVersionHelpRequested() || parsed.isVersionHelpRequested()) {
      Versions.current().forEach((name, version) -> out.println(name + " " + version));
    } else if (root.isUsageHelpRequested() || parsed.isUsageHelpRequested()) {
      line.usage(out, CommandLine.Help.Ansi.OFF);
      if (!root.hasSubcommand()) {
        out.println();
        Objects.requireNonNull(line.getSubcommands().get(DEFAULT_COMMAND))
            .usage(out, CommandLine.Help.Ansi.OFF);
      }
    } else {
      Arguments arguments = new Arguments(parsed);
      Command command = Objects.requireNonNull(commands.get(line.getCommandName()));
      Command.Output output = command.run(arguments, command.narrator(display, signals));
      display.finish();
      out.println(arguments.wantsJson() ? Json.line(output.json()) : output.text());
    }
  }

  private String explain(ParameterException failure) {
    CommandSpec spec = failure.getCommandLine().getCommandSpec();
    if (!(failure instanceof UnmatchedArgumentException unmatched)) {
      return failure.getMessage() + ". See --help.";
    }
    String word = unmatched.getUnmatched().get(0);
    if (spec.parent() == null) {
      return "There is no command \"%s\". The commands are: %s."
          .formatted(word, String.join(", ", commands.keySet()));
    } else if (!word.startsWith("-")) {
      return "\"%s\" belongs to no option of %s. A command comes first; see --help."
          .formatted(word, spec.name());
    }
    String name = word.replaceFirst("=.*", "");
    List<String> names = spec.options().stream().map(o -> o.longestName().substring(2)).toList();
    return "%s has no option %s. Did you mean --%s? See --help."
        .formatted(spec.name(), name, Spelling.nearest(name.replaceFirst("^-+", ""), names));
  }
}
