package org.maml4j.experiments.internal.resolve;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.formats.internal.arrays.TorchFile;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.Mlp;
import org.maml4j.models.internal.OmniglotFc;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The options that say which network is trained, and from which weights. */
final class ModelOptions {

  private static final String RUNNING = "running";
  static final String TASK = "task";
  private static final String TRACKED = "tracked";
  private static final String FIXED = "fixed";
  private static final String LAYERED = "a built-in model, or one whose spec has Trait.LAYERED";

  static final Choice<ModelSpec> MODEL =
      new Choice<>(
          ModelSpec.class,
          "model",
          "The network, as the path of a file that maml4j_torch.py exported, or by name",
          Group.MODEL,
          "%s for 28 x 28 grey images, %s for others; for a table, by its columns"
              .formatted(OmniglotFc.SPEC, Cnn4.SPEC),
          ModelOptions::usual);
  private static final Option<Integer> WIDTH =
      Option.of(
              "width",
              Kind.count(1, 2048),
              "Channels or units of each layer; omniglot-fc's layers are 4, 2, 1 and 1 times as"
                  + " wide, and a residual network's later stages are multiples of it.")
          .needs(LAYERED, s -> MODEL.has(s, Trait.LAYERED))
          .in(Group.MODEL, Role.SIGNATURE);
  private static final Option<Double> DROPOUT =
      Option.of(
              "dropout", Kind.fraction(), "The share of each block's outputs that training drops.")
          .orElse(0.0)
          .neutral(0.0)
          .needs(LAYERED, s -> MODEL.has(s, Trait.LAYERED))
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);
  private static final Option<String> NORM =
      Option.of(
              "norm",
              Kind.oneOf(List.of("transductive", "inductive", RUNNING, TASK)),
              "Whose statistics normalise the queries: their own (transductive), the support set's"
                  + " (inductive), the running ones of --statistics (running), or a learned blend"
                  + " of the support set's and each example's own (task).")
          .orElse(
              "transductive; running where PyTorch's file has running statistics",
              s -> startsFromStatistics(s) ? RUNNING : "transductive")
          .needs("a model with batch norm", s -> MODEL.has(s, Trait.BATCH_NORM))
          .in(Group.MODEL, Role.SIGNATURE);

  private static final Option<Boolean> NO_SCALE =
      Option.of(
              "no-norm-scale",
              Kind.flag(),
              "Keeps each norm's scale at 1, as TensorFlow does, or at what --init brings.")
          .neutral(false)
          .needs(
              "a built-in model with batch norm",
              s -> MODEL.has(s, Trait.LAYERED) && MODEL.has(s, Trait.BATCH_NORM))
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<String> INIT =
      Option.of(
              "init",
              Kind.path("FILE"),
              "Starts from these weights: a run's last, a file of torch.save, or a safetensors"
                  + " file. The weights enter the signature; the path does not.")
          .in(Group.MODEL, Role.ENVIRONMENT, Mark.TRAINING_ONLY);

  private static final Option<Boolean> PARTIAL =
      Option.of("init-partial", Kind.flag(), "Takes the tensors that fit, and lists the rest.")
          .neutral(false)
          .needs("--init", s -> s.find(INIT).isPresent())
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<List<String>> FREEZE =
      Option.of(
              "freeze",
              Kind.text("PATTERN").list("PATTERN"),
              "Keeps these parameters, such as 'layer1.*', out of both loops. A body that is frozen"
                  + " whole runs as in testing, and its features are computed once.")
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);

  private static final Option<String> STATISTICS =
      Option.of(
              "statistics",
              Kind.oneOf(List.of(TRACKED, FIXED)),
              "The running statistics: tracked in training and used for the queries in testing; or"
                  + " fixed as they were loaded, and used in every pass.")
          .refinedBy((given, s) -> given.or(() -> usualStatistics(s)))
          .defaultText(
              "fixed where they come from PyTorch, or with --init and --freeze; else tracked")
          .needs("a model with batch norm", s -> MODEL.has(s, Trait.BATCH_NORM))
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);

  static final List<Option<?>> OPTIONS =
      List.of(MODEL.option(), WIDTH, DROPOUT, NORM, NO_SCALE, INIT, PARTIAL, FREEZE, STATISTICS);

  private ModelOptions() {}

  static RunSpec.Model read(Settings s) {
    return new RunSpec.Model(
        MODEL.spec(s),
        s.find(WIDTH),
        s.find(DROPOUT).orElse(0.0),
        s.find(INIT).map(Path::of),
        s.find(PARTIAL).orElse(false),
        s.find(FREEZE).orElse(List.of()),
        statistics(s),
        normalizes(s, TASK),
        s.find(NO_SCALE).orElse(false));
  }

  private static RunSpec.Statistics statistics(Settings s) {
    return s.find(STATISTICS)
        .map(kind -> kind.equals(FIXED) ? RunSpec.Statistics.FIXED : RunSpec.Statistics.TRACKED)
        .orElse(
            InnerOptions.ALGORITHM.has(s, Trait.STATISTICS)
                ? RunSpec.Statistics.TRACKED
                : RunSpec.Statistics.NONE);
  }

  private static ModelSpec usual(Settings s) {
    if (!DataOptions.hasImages(s)) {
      return Mlp.SPEC;
    }
    return PixelOptions.read(s).shape().equals(new Shape(1, 28, 28)) ? OmniglotFc.SPEC : Cnn4.SPEC;
  }

  /** It has no value where the algorithm tracks them anyway, which keeps those runs' signatures. */
  private static Optional<String> usualStatistics(Settings s) {
    boolean running = normalizes(s, RUNNING);
    if (startsFromStatistics(s)
        || (running && s.find(INIT).isPresent() && s.find(FREEZE).isPresent())) {
      return Optional.of(FIXED);
    }
    return Optional.of(TRACKED)
        .filter(unused -> running && !InnerOptions.ALGORITHM.has(s, Trait.STATISTICS));
  }

  private static boolean startsFromStatistics(Settings s) {
    return s.raw("init")
        .map(file -> Path.of(Kind.path("FILE").parse("init", file)))
        .filter(TorchFile::isOne)
        .filter(file -> RunningStatistics.haveSeenData(TorchFile.read(file)))
        .isPresent();
  }

  static boolean normalizes(Settings settings, String mode) {
    return settings.find(NORM).filter(mode::equals).isPresent();
  }
}
