package org.maml4j.cli;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.analysis.Findings;
import org.maml4j.experiments.internal.analysis.Csv;
import org.maml4j.experiments.internal.analysis.TableFormats;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.store.Disk;
import picocli.CommandLine.Model.CommandSpec;

/** {@code table}: a paper's table of some runs. */
final class TableCommand implements Command {
  private static final Map<String, String> BY_EXTENSION =
      Map.of("md", "markdown", "tex", "latex", "csv", "csv");

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description("Makes a table of test results: methods in rows, settings in columns.");
    RunsCommand.declareNames(spec);
    spec.addOption(
        Arguments.own(
                "--format", "NAME", "markdown, latex or csv. Default: as --out ends, or markdown.")
            .build());
    spec.addOption(
        Arguments.own("--out", "FILE", "Writes the table to this file, in UTF-8.").build());
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    Optional<Path> out = arguments.given("out", Kind.path("FILE")).map(Path::of);
    Optional<String> implied =
        out.flatMap(
            file ->
                BY_EXTENSION.entrySet().stream()
                    .filter(each -> Extension.isAmong(file, each.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst());
    String format =
        arguments.given("format", TableFormats.NAMES).or(() -> implied).orElse("markdown");
    if (out.isPresent()
        && !implied.equals(Optional.of(format))
        && !Extension.isAmong(out.get(), "txt")) {
      throw new InputException(
          "--out is %s, but must end in .md for markdown, .tex for latex, .csv for csv, or .txt."
              .formatted(out.get()));
    }
    Findings table = Analysis.table(RunsCommand.runs(arguments), format);
    if (out.isEmpty()) {
      return RunsCommand.output(table);
    }
    String text = table + System.lineSeparator();
    byte[] bytes =
        (format.equals("csv") ? Csv.marked(text) : text).getBytes(StandardCharsets.UTF_8);
    Disk.writeOutput(out.get(), stream -> stream.write(bytes));
    return new Output("Wrote the table to " + out.get(), table.toMap());
  }
}
