package org.maml4j.experiments.internal.resolve;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.Mlp;
import org.maml4j.models.internal.OmniglotFc;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The options that say which network is trained, and from which weights. */
final class ModelOptions {

  private static final String LAYERED = "a built-in model, or one whose spec has Trait.LAYERED";

  static final Choice<ModelSpec> MODEL =
      new Choice<>(
          ModelSpec.class,
          "model",
          "The network",
          Group.MODEL,
          "%s for 28 x 28 grey images, %s for others; for a table, by its columns"
              .formatted(OmniglotFc.SPEC, Cnn4.SPEC),
          ModelOptions::usual);
  private static final Option<Integer> WIDTH =
      Option.of(
              "width",
              Kind.count(1, 2048),
              "Channels or units of each layer; omniglot-fc's layers are 4, 2, 1 and 1 times as"
                  + " wide, and resnet12's blocks 1, 2.5, 5 and 10 times.")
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
              Kind.oneOf(List.of("transductive", "inductive", "running")),
              "Whose statistics normalise the queries: their own (transductive), the support set's"
                  + " (inductive) or, in testing, those seen in training (running), which needs "
                  + InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.STATISTICS))
                  + ".")
          .refinedBy(ModelOptions::checked)
          .orElse("transductive")
          .needs("a model with batch norm", s -> MODEL.has(s, Trait.BATCH_NORM))
          .in(Group.MODEL, Role.SIGNATURE);

  private static final Option<String> INIT =
      Option.of(
              "init",
              Kind.path("FILE"),
              "Starts from these weights: a run's last, or an export, a checkpoint or learn2learn's"
                  + " state_dict, as safetensors. The weights enter the signature; the path does"
                  + " not.")
          .in(Group.MODEL, Role.ENVIRONMENT, Mark.TRAINING_ONLY);

  private static final Option<Boolean> PARTIAL =
      Option.of("init-partial", Kind.flag(), "Takes the tensors that fit, and lists the rest.")
          .neutral(false)
          .needs("--init", s -> s.find(INIT).isPresent())
          .in(Group.MODEL, Role.SIGNATURE, Mark.TRAINING_ONLY);

  static final List<Option<?>> OPTIONS =
      List.of(MODEL.option(), WIDTH, DROPOUT, NORM, INIT, PARTIAL);

  private ModelOptions() {}

  static RunSpec.Model read(Settings s) {
    return new RunSpec.Model(
        MODEL.spec(s),
        s.find(WIDTH),
        s.find(DROPOUT).orElse(0.0),
        s.find(INIT).map(Path::of),
        s.find(PARTIAL).orElse(false));
  }

  private static ModelSpec usual(Settings s) {
    if (!DataOptions.hasImages(s)) {
      return Mlp.SPEC;
    }
    return PixelOptions.read(s).shape().equals(new Shape(1, 28, 28)) ? OmniglotFc.SPEC : Cnn4.SPEC;
  }

  private static Optional<String> checked(Optional<String> norm, Settings earlier) {
    if (norm.equals(Optional.of("running"))
        && !InnerOptions.ALGORITHM.has(earlier, Trait.STATISTICS)) {
      throw new InputException(
          "--norm running needs running statistics, and %s keeps none. Use inductive."
              .formatted(InnerOptions.ALGORITHM.spec(earlier)));
    }
    return norm;
  }

  static boolean normalizes(Settings settings, String mode) {
    return settings.find(NORM).filter(mode::equals).isPresent();
  }
}
