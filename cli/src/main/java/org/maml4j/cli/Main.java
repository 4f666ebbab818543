package org.maml4j.cli;

import ai.djl.engine.EngineException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.options.Spelling;
import org.maml4j.experiments.internal.store.Versions;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.Printable;
import org.maml4j.kernels.internal.VectorSupport;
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
  private static final Set<String> VERSION = Set.of("-V", "--version", "-v", "-version", "version");
  private static final String OUT_OF_MEMORY =
      "Java ran out of memory. Give it more, as in java -Xmx8g -jar maml.jar, or lower"
          + " --micro-batch, --workers, --width or --image-size. --kernels libtorch needs little of"
          + " Java's.";
  private static final String OUT_OF_TENSOR_MEMORY =
      "The tensors do not fit in memory. Use a larger machine, or lower --micro-batch, --workers,"
          + " --shots or --image-size.";

  private final Map<String, Command> commands = new LinkedHashMap<>();
  private final PrintWriter out;
  private final Display display;
  private final Signals signals;
  private final BooleanSupplier onScreen;
  private UnaryOperator<String> advice = UnaryOperator.identity();

  Main(PrintWriter out, Display display) {
    this(out, display, () -> false);
  }

  Main(PrintWriter out, Display display, BooleanSupplier onScreen) {
    this.onScreen = onScreen;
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
    commands.put("table", new TableCommand());
    commands.put("report", new ReportCommand());
  }

  /** Runs a command and exits with its status. */
  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    VectorSupport.load();
    PrintWriter out = new PrintWriter(System.out, true, Charset.defaultCharset());
    PrintWriter err = new PrintWriter(System.err, true, Charset.defaultCharset());
    Display display = Terminal.isStandardError() ? new BarDisplay(err) : new PlainDisplay(err);
    Main main = new Main(out, display, Terminal::isStandardOutput);
    main.signals.install();
    System.exit(main.signals.statusOr(main.run(args)));
  }

  int run(String... args) {
    try {
      try {
        Encoding.requireWhole(args);
        answer(List.of(args));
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
      return fail(FAILED, OUT_OF_MEMORY);
    } catch (EngineException e) {
      if (!String.valueOf(e.getMessage()).matches("(?s).*(DefaultCPUAllocator|out of memory).*")) {
        throw e;
      }
      return fail(FAILED, OUT_OF_TENSOR_MEMORY);
    }
  }

  private int fail(int status, @Nullable String message) {
    display.line("Error: " + advice.apply(String.valueOf(message)));
    return status;
  }

  private void answer(List<String> args) {
    if (Help.isAsked(args, commands.keySet())) {
      Help.answer(args, parser(), onScreen.getAsBoolean()).lines().forEach(out::println);
    } else if (!args.isEmpty() && VERSION.contains(args.get(0))) {
      printVersions();
    } else {
      boolean implied = args.isEmpty() || args.get(0).startsWith("-");
      Stream<String> first = implied ? Stream.of(DEFAULT_COMMAND) : Stream.of();
      execute(
          parser()
              .parseArgs(Stream.concat(first, args.stream()).toArray(String[]::new))
              .subcommand());
    }
  }

  private void printVersions() {
    Versions.current().forEach((name, version) -> out.println(name + " " + version));
  }

  private CommandLine parser() {
    CommandSpec root = CommandSpec.create().name("java -jar maml.jar");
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

  private void execute(ParseResult parsed) {
    if (parsed.isVersionHelpRequested()) {
      printVersions();
      return;
    }
    Arguments arguments = new Arguments(parsed, new Sources());
    advice = new Advice(arguments)::fit;
    Command command = Objects.requireNonNull(commands.get(parsed.commandSpec().name()));
    Command.Output output = command.run(arguments, command.narrator(display, signals, advice));
    display.finish();
    List<String> lines = arguments.wantsJson() ? List.of(Json.line(output.json())) : output.lines();
    lines.stream().map(Printable::line).forEach(out::println);
  }

  private String explain(ParameterException failure) {
    CommandSpec spec = failure.getCommandLine().getCommandSpec();
    if (!(failure instanceof UnmatchedArgumentException unmatched)) {
      return "%s. See %s -h.".formatted(failure.getMessage(), spec.name());
    }
    String word = unmatched.getUnmatched().get(0);
    if (spec.parent() == null) {
      return "There is no command \"%s\". The commands are: %s."
          .formatted(word, String.join(", ", commands.keySet()));
    } else if (!word.startsWith("-")) {
      String hint = commands.containsKey(word) ? "A command comes first; see" : "See";
      return "\"%s\" belongs to no option of %s. %s %s -h."
          .formatted(word, spec.name(), hint, spec.name());
    }
    String name = word.replaceFirst("=.*", "");
    String bare = name.replaceFirst("^-+", "");
    List<String> others =
        spec.parent().subcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(other -> other.optionsMap().containsKey(name))
            .map(CommandSpec::name)
            .toList();
    List<String> names = spec.options().stream().map(o -> o.longestName().substring(2)).toList();
    String hint =
        others.isEmpty()
            ? Spelling.nearest(bare, names).map(near -> " Did you mean --" + near + "?").orElse("")
            : " It belongs to " + String.join(", ", others) + ".";
    return "%s has no option %s.%s See %s %s."
        .formatted(spec.name(), name, hint, spec.name(), Help.ALL);
  }
}
