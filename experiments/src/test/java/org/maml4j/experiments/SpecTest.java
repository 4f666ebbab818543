package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.algorithms.ExactMaml;
import org.maml4j.algorithms.FirstOrderMaml;
import org.maml4j.algorithms.ImplicitMaml;
import org.maml4j.algorithms.MetaSgd;
import org.maml4j.algorithms.ProtoNet;
import org.maml4j.algorithms.Reptile;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.layers.Layers;
import org.maml4j.models.Models;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** What a user's spec can do, which is all that a built-in's can. */
class SpecTest {
  @TempDir Path dir;

  private record Method(MethodSpec methodSpec) implements AlgorithmPlugin {}

  private record Model(ModelSpec modelSpec) implements NetworkPlugin {}

  private record Data(DataSpec dataSpec) implements DataSetPlugin {}

  private Config glyphs(String algorithm) {
    return Runs.glyphs(dir.resolve("runs")).with("algorithm", algorithm).with("iterations", 4);
  }

  private static Map<String, PlainArray> weights(Result result) {
    return Runs.read(result.dir(), "last").weights();
  }

  private static double[] losses(Result result, Config overrides) {
    return Experiments.evaluate(result.dir(), "last", Split.TEST, overrides).losses();
  }

  private static void assertRefused(Plugin plugin, String cause) {
    assertThatThrownBy(() -> Plugin.register(plugin))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  private static void assertRefused(Config config, String cause) {
    assertThatThrownBy(() -> Runs.train(config))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"ProtoNet,protonet,ways,7", "MamlPlusPlus,maml++,norm,running"})
  void aCopyOfABuiltInsFileGivesItsBitsAsAPlugin(
      String type, String name, String option, String value) throws IOException {
    Path file = Path.of("../algorithms/src/main/java/org/maml4j/algorithms", type + ".java");
    String source =
        Files.readString(file)
            .replace("package org.maml4j.algorithms;", "")
            .replace('"' + name + '"', "\"copy\"")
            .replaceFirst(
                "}\\s*$",
                "public static class Entry implements %s { public MethodSpec methodSpec() { return SPEC; } } }"
                    .formatted(AlgorithmPlugin.class.getName()));
    Result builtIn = Runs.train(glyphs(name));
    Result copy =
        Runs.train(glyphs("copy").with("plugin", Jars.pack(dir, type + "$Entry", source)));

    assertThat(weights(copy))
        .isEqualTo(weights(builtIn))
        .containsKey("features.1.0.normalize.running_mean");
    Config other = Config.defaults().with(option, value);
    assertThat(losses(copy, other))
        .containsExactly(losses(builtIn, other))
        .isNotEqualTo(losses(copy, Config.defaults()));
  }

  @Test
  void aVariantKeepsTheFlagsAndDefaultsOfWhatItWraps() {
    Plugin.register(new Method(ImplicitMaml.SPEC.wrap("same", (imaml, run) -> imaml)));
    Result same = Runs.train(glyphs("same").with("imaml-lambda", 3));
    assertThat(weights(same))
        .isEqualTo(weights(Runs.train(glyphs("imaml").with("imaml-lambda", 3))))
        .isNotEqualTo(weights(Runs.train(glyphs("imaml"))));
  }

  @Test
  void aWrappedMamlRunsItsOwnCodeAndNotTheFusedLoop() {
    Plugin.register(
        new Method(
            ExactMaml.SPEC.wrap(
                "cool",
                (maml, run) ->
                    episode -> {
                      TaskModel model = maml.adapt(episode);
                      return queries -> model.outputs(queries).mul(0);
                    })));
    Result result = Runs.train(glyphs("cool"));
    // Logits of zero give each of five ways a fifth.
    assertThat(result.last().test().orElseThrow().loss()).isCloseTo(Math.log(5), within(1e-6));
    assertRefused(
        glyphs("cool").with("inner-loop", "fused"), "does more than take MAML's plain steps");
    assertRefused(glyphs("cool").with("checkpoint-inner-steps", true), "needs MAML's plain steps");
  }

  @Test
  void aUsersPlainStepsGetTheFusedLoop() {
    Plugin.register(new Method(FirstOrderMaml.SPEC.named("mine")));
    Result mine = Runs.train(glyphs("mine"));
    assertThat(mine.config().toMap()).containsEntry("inner-loop", "fused");
    assertThat(weights(mine)).isEqualTo(weights(Runs.train(glyphs("fomaml"))));
  }

  @Test
  void ownOptionsAreCheckedAndThoseOfTrainingRefusedInAnEvaluation() {
    Hyperparameter<Integer> batch =
        Hyperparameter.of("inner-batch", 3, "").where("odd", n -> n % 2 == 1).trainingOnly();
    Plugin.register(
        new Method(
            MethodSpec.of("odd", run -> new Reptile(run.get(batch)))
                .with(Trait.INNER_STEPS)
                .option(batch)));
    assertRefused(glyphs("odd").with("set", "inner-batch=4"), "must be odd");
    Result five = Runs.train(glyphs("odd").with("set", "inner-batch=5"));
    assertThat(weights(five)).isNotEqualTo(weights(Runs.train(glyphs("odd"))));
    assertThatThrownBy(() -> losses(five, Config.defaults().with("set", "inner-batch=3")))
        .hasMessageContaining("concerns only training");
    assertThat(
            Analysis.sweep(glyphs("odd"), Map.of("inner-batch", List.of(3, 5)), new Runs.Heard())
                .toString())
        .contains("inner-batch");
    assertThat(RunFolder.all(dir.resolve("runs"))).hasSize(2);
  }

  private record Silent() implements AlgorithmPlugin {}

  @Test
  void aDeclarationThatCannotWorkIsRefusedByName() {
    assertThatThrownBy(() -> Plugin.register(new Silent()))
        .hasMessageContaining("Silent must override");
    Plugin.register(new Method(ExactMaml.SPEC.named("early").prefer("shots", 2, When.USUAL_RATES)));
    assertRefused(glyphs("early"), "--shots, which is settled before --model");
    Plugin.register(new Method(MethodSpec.of("blind", run -> new Reptile(run.horizon()))));
    assertRefused(glyphs("blind"), "Trait.HORIZON");
  }

  @Test
  void aVariantCannotLoseWhatItWraps() {
    Plugin.register(
        new Method(Reptile.SPEC.wrap("lost-gradient", (reptile, run) -> reptile::adapt)));
    assertRefused(glyphs("lost-gradient"), "leaves out its metaGradient");
    Plugin.register(new Method(MetaSgd.SPEC.wrap("lost-rates", (metaSgd, run) -> metaSgd::adapt)));
    assertRefused(glyphs("lost-rates"), "leaves out its init");
  }

  private record Both(MethodSpec methodSpec, Map<String, Object> defaults)
      implements AlgorithmPlugin {}

  @Test
  void nothingThatIsDeclaredIsIgnored() {
    assertRefused(new Method(ExactMaml.SPEC.prefer("fast-lr", 0.01)), "as a built-in is");
    assertRefused(new Both(ExactMaml.SPEC.named("both"), Map.of("meta-lr", 1)), "have no say");
    assertRefused(
        new Method(ProtoNet.SPEC.named("still").prefer("adaptation-steps", 3)),
        "Trait.INNER_STEPS");
    assertThatThrownBy(() -> ExactMaml.SPEC.with(Trait.IMAGES))
        .hasMessageContaining("IMAGES is a trait of a data set");

    Plugin.register(new Method(MethodSpec.of("captured", run -> new Reptile(1))));
    assertRefused(new Method(MethodSpec.of("captured", run -> new Reptile(2))), "share their runs");
  }

  @Test
  void aForgottenTraitIsNamed() {
    Plugin.register(new Data(DataSpec.of("plain", run -> Tasksets.glyphs())));
    assertRefused(glyphs("maml").with("dataset", "plain"), "Add .images");
    Plugin.register(new Model(ModelSpec.of("bare", run -> Models.omniglotFc(run.outputs()))));
    assertRefused(glyphs("protonet").with("model", "bare").without("width"), "Trait.BATCH_NORM");
  }

  @Test
  void aUsersNetworkAndDataGetWhatTheBuiltInsGet() {
    Plugin.register(
        new Data(
            DataSpec.of("small", run -> Tasksets.glyphs())
                .images(1, 6)
                .with(Trait.SEEDED_SPLITS, Trait.LARGE)));
    Plugin.register(
        new Model(
            ModelSpec.of(
                    "thin",
                    run ->
                        Layers.network(
                            run.input(),
                            List.of(
                                Layers.flatten(),
                                Layers.dense("a.linear", 36, run.width()),
                                Layers.batchNorm("a.normalize", run.width()),
                                Layers.relu()),
                            Layers.dense("classifier", run.width(), run.outputs())))
                .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
                .alias("a.", "twin.")
                .prefer("width", 3)));
    Config config = glyphs("maml").with("dataset", "small").with("model", "thin").without("width");
    assertThat(config.with("algorithm", "protonet").resolved().toMap())
        .containsEntry("train-ways", 30);
    Result result = Runs.train(config);
    assertThat(result.config().toMap()).containsEntry("inner-loop", "fused");
    assertThat(weights(Runs.train(config.with("dropout", 0.5)))).isNotEqualTo(weights(result));

    Path export = dir.resolve("thin.safetensors");
    Experiments.export(result.dir(), "last", export);
    assertThat(Safetensors.read(export).tensors())
        .containsKeys("a.normalize.running_var", "twin.linear.weight");
    assertThat(weights(Runs.train(config.with("init", export).with("iterations", 0))))
        .isEqualTo(weights(result));
  }
}
