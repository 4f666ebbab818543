package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.types.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.ModelRequest;
import org.maml4j.formats.internal.arrays.TorchFile;
import org.maml4j.formats.internal.arrays.TorchWriter;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.tape.TapeTrial;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Split;

/** Runs that start from PyTorch's files. CI compares their figures with the real PyTorch's. */
class PretrainedTest {
  @TempDir Path dir;

  private Config small() {
    return Runs.glyphs(dir)
        .with("model", "resnet20")
        .with("width", 2)
        .with("queries", 1)
        .with("image-size", 16);
  }

  /** Returns a trained network's state dict, with running statistics. */
  private Map<String, PlainArray> state(Config config) {
    Path out = dir.resolve("state.pt");
    Experiments.export(Runs.train(config.with("norm", "running")).dir(), "last", out);
    return TorchFile.read(out);
  }

  private Path saved(Map<String, PlainArray> state, String... prefixes) throws IOException {
    Map<String, PlainArray> named = new LinkedHashMap<>();
    for (String prefix : prefixes) {
      state.forEach((name, value) -> named.put(prefix + name, value));
    }
    return written(named);
  }

  private Path written(Map<String, PlainArray> tensors) throws IOException {
    Path file = Files.createTempFile(dir, "", ".ckpt");
    try (OutputStream out = Files.newOutputStream(file)) {
      TorchWriter.write(tensors, out);
    }
    return file;
  }

  private static Map<String, PlainArray> weights(Result run) {
    return Runs.read(run.dir(), "last").weights();
  }

  static Stream<String> algorithms() {
    return Catalog.all(MethodSpec.class).stream()
        .filter(spec -> !spec.has(Trait.REWARDS))
        .map(Spec::name)
        .filter(name -> !name.equals("probe"));
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void everyAlgorithmTracksStatisticsOrKeepsThem(String algorithm) throws IOException {
    Config config =
        small()
            .with("model", "cnn4")
            .with("width", 3)
            .with("algorithm", algorithm)
            .with("norm", "running");
    Map<String, PlainArray> state = state(config);
    String variance = "features.3.normalize.running_var";
    assertThat(state.get(variance).toDoubles()).doesNotContain(1.0);
    Result tuned = Runs.train(config.without("norm").with("init", saved(state, "")));
    assertThat(weights(tuned).get(variance)).isEqualTo(state.get(variance));
    assertThat(weights(tuned).get("features.0.conv.weight"))
        .isNotEqualTo(state.get("features.0.conv.weight"));
  }

  @Test
  void aHeadThatDoesNotFitStartsAnewAndFrozenPartsStay() throws IOException {
    Map<String, PlainArray> state = state(small());
    Config config =
        small()
            .with("init", saved(state, "state_dict.module."))
            .with("ways", 3)
            .with("freeze", "conv1.*,bn1.*,layer*");
    Runs.Heard heard = new Runs.Heard();
    Result run = Experiments.train(config.with("workers", 1), heard);
    assertThat(heard.warnings)
        .anyMatch(
            said ->
                said.contains("loaded 57 parameters and 38 running statistics")
                    && said.contains(
                        "Skipped: state_dict.module.linear.weight, state_dict.module.linear.bias")
                    && said.contains("Started anew: linear.weight, linear.bias"));
    weights(run)
        .forEach(
            (name, value) ->
                assertThat(value.equals(state.get(name)))
                    .as(name)
                    .isEqualTo(!name.startsWith("linear")));
    Config elsewhere = config.with("runs-dir", dir.resolve("other")).with("workers", 2);
    Runs.train(elsewhere.with("iterations", 1));
    assertThat(weights(Runs.train(elsewhere))).isEqualTo(weights(run));
  }

  @Test
  void anotherNormLeavesTheStatisticsUnusedButStored() throws IOException {
    Config loaded = small().with("init", saved(state(small()), "")).with("iterations", 0);
    Result running = Runs.train(loaded);
    Result byBatch = Runs.train(loaded.with("norm", "transductive"));
    assertThat(weights(byBatch)).isEqualTo(weights(running));
    assertThat(evaluate(byBatch, "transductive")).isNotEqualTo(evaluate(running, "running"));
    assertThat(evaluate(byBatch, "running")).isEqualTo(evaluate(running, "running"));
  }

  private static Object evaluate(Result run, String norm) {
    return Experiments.evaluate(
            run.dir(), "last", Split.TEST, Config.of(Map.of("norm", norm)), new Runs.Heard())
        .score()
        .loss();
  }

  @Test
  void statisticsThatWereNeverKeptCannotBeUsed() {
    Result run = Runs.train(small());
    assertThatThrownBy(() -> evaluate(run, "running"))
        .hasMessageContaining("kept no running statistics");
    assertThatThrownBy(
            () -> Runs.train(small().with("norm", "running").with("statistics", "fixed")))
        .hasMessageContaining("the initial weights have none");
  }

  @Test
  void aDeeperNetworkOrOneOfTwoIsNotTakenUnasked() throws IOException {
    Config deeper = small().with("init", saved(state(small().with("model", "resnet32")), ""));
    assertThatThrownBy(() -> Runs.train(deeper))
        .hasMessageContaining("layer1.3.conv1.weight has no place");
    assertThat(weights(Runs.train(deeper.with("init-partial", true))))
        .containsKey("layer1.2.conv1.weight");
    Map<String, PlainArray> both = new LinkedHashMap<>();
    state(small()).forEach((name, value) -> both.put("student." + name, value));
    state(small().with("seed", 7)).forEach((name, value) -> both.put("teacher." + name, value));
    Config two = small().with("init", written(both));
    assertThatThrownBy(() -> Runs.train(two)).hasMessageContaining("[student., teacher.]");
  }

  @Test
  void learn2learnsBackboneFitsResNet12() throws IOException {
    Config config = small().with("model", "resnet12");
    Map<String, PlainArray> backbone = new LinkedHashMap<>();
    state(config)
        .forEach((name, value) -> backbone.put(name.replaceFirst("^features\\.", ""), value));
    backbone.keySet().removeIf(name -> name.startsWith("classifier"));
    Result run = Runs.train(config.with("init", written(backbone)).with("iterations", 0));
    assertThat(weights(run))
        .containsEntry(
            "features.3.shortcut.conv.weight", backbone.get("layer4.0.downsample.0.weight"))
        .containsEntry(
            "features.0.2.normalize.running_mean", backbone.get("layer1.0.bn3.running_mean"));
  }

  /** As torchvision, the CIFAR checkpoints' authors and learn2learn count them. */
  @ParameterizedTest
  @CsvSource({
    "resnet18, 1000, 11689512",
    "resnet34, 1000, 21797672",
    "resnet50, 1000, 25557032",
    "resnet20, 10, 269722",
    "resnet32, 10, 464154",
    "resnet44, 10, 658586",
    "resnet56, 10, 853018",
    "wrn28-10, 10, 36489290"
  })
  void theNetworksHaveTheirPublishedSizes(String model, int classes, long parameters) {
    RunSpec run = RunSpec.of(Config.of(Map.of("dataset", "cifar-fs", "model", model)));
    Sequence network = (Sequence) new ModelRequest(run, new Shape(3, 32, 32), classes).network();
    assertThat(
            Operation.parameters(network.layers()).stream().mapToLong(p -> p.shape().size()).sum())
        .isEqualTo(parameters);
    assertThat(TapeTrial.of(network, network.input()).obstacle()).isEmpty();
  }

  @Test
  void aFileOfWeightsIsNoModel() throws IOException {
    Path file = saved(state(small()), "");
    assertThatThrownBy(() -> Runs.train(Runs.glyphs(dir).with("model", file)))
        .hasMessageContaining("holds weights, but no network");
  }
}
