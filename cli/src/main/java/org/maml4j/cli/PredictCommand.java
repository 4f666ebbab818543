package org.maml4j.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Prediction;
import org.maml4j.experiments.Predictor;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.uses.Adapted;
import org.maml4j.internal.Printable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code predict}: adapts on a folder of class folders, and names images. */
final class PredictCommand implements Command {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Adapts a run's weights on a few images of each class, and names other images. The"
                + " steps and the rate default to those that the run tests with.");
    RunArgument.declareWithCheckpoint(spec);
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("1..*")
            .arity("1..*")
            .paramLabel("IMAGE")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .required(true)
            .description("An image to name, or a folder of them.")
            .build());
    spec.addOption(
        Arguments.own("--support", "DIR", "Holds a folder of images for each class.")
            .required(true)
            .build());
    Arguments.declareOverrides(spec, overridable());
  }

  private static Stream<Option<?>> overridable() {
    return Adapted.overrides();
  }

  @Override
  public Output run(Arguments arguments, Listener listener) {
    List<String> images = arguments.parsed().matchedPositionalValue(1, List.of());
    List<Prediction> predictions;
    try (Predictor predictor =
        Experiments.adapt(
            RunArgument.run(arguments),
            RunArgument.checkpoint(arguments),
            Path.of(arguments.value("support", Kind.path("DIR"))),
            arguments.overrides(overridable()),
            listener)) {
      predictions = predictor.predict(images.stream().map(Path::of).toList());
    }
    List<String> lines = predictions.stream().map(PredictCommand::line).toList();
    Encoding.warnOfLoss(String.join("", lines), listener);
    return new Output(lines, predictions.stream().map(PredictCommand::json).toList());
  }

  private static Map<String, Object> json(Prediction prediction) {
    return new TreeMap<>(
        Map.of(
            "image", prediction.image().toString(),
            "label", prediction.label(),
            "probability", prediction.probability()));
  }

  private static String line(Prediction prediction) {
    return String.format(
        Locale.ROOT,
        "%s\t%s\t%.4f",
        Printable.name(prediction.image().toString()),
        Printable.name(prediction.label()),
        prediction.probability());
  }
}
