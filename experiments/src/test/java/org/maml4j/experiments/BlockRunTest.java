package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.GhostBatchNorm;
import ai.djl.training.initializer.ConstantInitializer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** Runs of networks that are made of DJL's blocks. */
class BlockRunTest {
  @TempDir Path dir;

  private record Model(ModelSpec modelSpec) implements NetworkPlugin {}

  private Config config(String name, String algorithm, Supplier<List<Block>> layers) {
    ModelSpec spec =
        ModelSpec.of(
            name,
            run ->
                Network.of(
                    new SequentialBlock()
                        .addAll(Blocks.batchFlattenBlock(), Linear.builder().setUnits(4).build())
                        .addAll(layers.get()),
                    Linear.builder().setUnits(run.outputs()).build(),
                    run.input()));
    Plugin.register(new Model(spec.with(Trait.BATCH_NORM)));
    return Runs.glyphs(dir.resolve("runs"))
        .with("model", name)
        .without("width")
        .with("algorithm", algorithm)
        .with("iterations", 2);
  }

  @ParameterizedTest
  @CsvSource({
    "maml, inductive, false, inductive statistics",
    "protonet, running, false, running statistics",
    "protonet, transductive, true, another --algorithm"
  })
  void statisticsThatACustomBlockCannotUseAreRefusedBeforeAFolderIsMade(
      String algorithm, String norm, boolean mixed, String cause) {
    Config config =
        config(
            "own-norm-" + norm,
            algorithm,
            () ->
                List.of(
                    GhostBatchNorm.builder().build(),
                    mixed ? BatchNorm.builder().build() : Blocks.identityBlock()));

    assertThatThrownBy(() -> Runs.train(config.with("norm", norm)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("body.2 (GhostBatchNorm)", cause, "or give");
    assertThat(dir.resolve("runs")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"protonet", "maml++", "meta-curvature"})
  void aPreluLearnsAndIsStoredBehindAFrozenNorm(String algorithm) {
    Config config =
        config(
            "frozen-norm-" + algorithm.replace("+", "p"),
            algorithm,
            () -> {
              Block norm = BatchNorm.builder().build();
              norm.setInitializer(new ConstantInitializer(2), Parameter.Type.RUNNING_VAR);
              norm.freezeParameters(true);
              return List.of(norm, Activation.preluBlock());
            });
    Map<String, PlainArray> weights = Runs.read(Runs.train(config).dir(), "last").weights();

    assertThat(weights.get("body.3.alpha").toDoubles()[0]).isNotEqualTo(0.25).isBetween(0.0, 0.5);
    assertThat(weights.get("body.2.weight").toDoubles()).containsOnly(1);
  }
}
