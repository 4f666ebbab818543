package org.maml4j.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Predictor;
import org.maml4j.experiments.internal.analysis.Csv;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.uses.Adapter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code predict}: adapts on a support set, and answers for other images or rows. */
final class PredictCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Adapts a run's weights on a few examples, and gives other images or rows a class or a"
                + " value. The steps and the rate default to those that the run tests with.");
    RunArgument.declareWithCheckpoint(spec);
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("1..*")
            .arity("0..*")
            .paramLabel("IMAGE|FILE")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .description("An image, a folder of them, or a file of rows.")
            .build());
    spec.addOption(
        Arguments.own(
                "--support",
                "PATH",
                "A folder of images for each class, or a file of rows with their answers.")
            .required(true)
            .build());
    spec.addOption(Arguments.own("--csv", "FILE", "Also writes the predictions as CSV.").build());
    spec.addOption(
        Arguments.own(
                "--export", "FILE", "Writes the adapted classifier as ONNX. It needs no IMAGE.")
            .build());
    Arguments.declareOverrides(spec, overridable());
  }

  private static Stream<Option<?>> overridable() {
    return Adapter.overrides();
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    List<String> named = arguments.parsed().matchedPositionalValue(1, List.of());
    List<Path> queries = named.stream().map(Path::of).toList();
    Path support = Path.of(arguments.value("support", Kind.path("PATH")));
    Optional<Path> csv = file(arguments, "csv");
    Optional<Path> onnx = file(arguments, "export");
    onnx.ifPresent(file -> Extension.require("export", file, "onnx"));
    if (queries.isEmpty() && onnx.isEmpty()) {
      throw new InputException("predict needs an IMAGE|FILE to answer for, or --export. Give one.");
    }
    csv.ifPresent(Csv::requireWritable);
    csv.ifPresent(
        file -> requireNoInput(file, Stream.concat(Stream.of(support), queries.stream())));
    PredictionTable table;
    try (Predictor predictor =
        Experiments.adapt(
            RunArgument.run(arguments),
            RunArgument.checkpoint(arguments),
            support,
            arguments.overrides(overridable()),
            listener)) {
      onnx.ifPresent(predictor::export);
      table =
          predictor.takesImages()
              ? PredictionTable.ofImages(queries.isEmpty() ? List.of() : predictor.predict(queries))
              : PredictionTable.ofRows(predictor.predictRows(queries));
    }
    csv.ifPresent(table::writeCsv);
    List<String> lines = new ArrayList<>(queries.isEmpty() ? List.of() : table.lines());
    onnx.ifPresent(file -> lines.add("Wrote the classifier to " + file));
    Encoding.warnOfLoss(String.join("", lines), listener);
    return new Output(lines, table.json());
  }

  private static void requireNoInput(Path csv, Stream<Path> inputs) {
    for (Path input : inputs.filter(Files::exists).toList()) {
      try {
        if (Files.exists(csv) && Files.isSameFile(csv, input)) {
          throw new InputException(
              "--csv would replace %s, which is being read. Choose another file.".formatted(input));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static Optional<Path> file(Arguments arguments, String option) {
    return arguments.parsed().hasMatchedOption("--" + option)
        ? Optional.of(Path.of(arguments.value(option, Kind.path("FILE"))))
        : Optional.empty();
  }
}
