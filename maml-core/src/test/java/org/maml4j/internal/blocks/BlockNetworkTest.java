package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.internal.blocks.Sample.INPUT;
import static org.maml4j.internal.blocks.Sample.classifier;
import static org.maml4j.internal.blocks.Sample.linear;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.norm.Dropout;
import ai.djl.nn.recurrent.LSTM;
import ai.djl.nn.transformer.IdEmbedding;
import ai.djl.nn.transformer.TransformerEncoderBlock;
import ai.djl.training.ParameterStore;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Examples;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.FirstOutputs;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

class BlockNetworkTest {
  private static final Task TASK = Sample.task(1);

  private final NDManager manager = Torch.newManager(Device.cpu());
  private final NDArray x = Tensors.upload(manager, TASK.supportX(), DataType.FLOAT32);

  @AfterEach
  void close() {
    manager.close();
  }

  private Parameters upload(Map<String, PlainArray> values) {
    Map<String, NDArray> tensors = new LinkedHashMap<>();
    values.forEach((name, v) -> tensors.put(name, Tensors.upload(manager, v, DataType.FLOAT32)));
    return Parameters.of(tensors);
  }

  private float[] outputs(Network network, Context context) {
    return network.forward(upload(network.init(0)), x, context).toFloatArray();
  }

  private static List<PlainArray> arrays(Block block) {
    return block.getParameters().values().stream().map(p -> PlainArray.of(p.getArray())).toList();
  }

  @ParameterizedTest
  @EnumSource(names = "CUSTOM_BOTH", mode = EnumSource.Mode.EXCLUDE)
  void testingGivesAPretrainedBlocksOwnOutputsWithBatchStatisticsAndNoDropout(Sample sample) {
    Block block = sample.block();
    block.initialize(manager, DataType.FLOAT32, x.getShape());
    for (var parameter : block.getParameters().values()) {
      NDArray array = parameter.getArray();
      array
          .stopGradient()
          .addi(manager.arange((float) array.size()).sin().mul(0.2).reshape(array.getShape()));
    }
    float[] outputs = outputs(Network.of(block, INPUT), Context.testing());

    boolean batchStatistics = !sample.name().contains("DROPOUT");
    NDList own = block.forward(new ParameterStore(manager, false), new NDList(x), batchStatistics);
    assertThat(outputs).containsExactly(own.head().toFloatArray(), within(1e-4f));
  }

  @ParameterizedTest
  @EnumSource(names = {"BATCH_NORM", "FROZEN", "CUSTOM_NORM"})
  void neitherTrainingNorTestingChangesTheBlockOrTheMetaModel(Sample sample) {
    Block block = sample.block();
    try (Maml maml = Maml.of(Network.of(block, INPUT), 0.3)) {
      List<PlainArray> own = arrays(block);
      Map<String, PlainArray> weights = maml.weights();
      Examples.metaGradient(maml, TASK, 2);
      try (Learner learner = maml.cloneForTesting()) {
        Examples.adapt(learner, TASK);
        learner.forward(TASK.queryX());
      }

      assertThat(maml.weights()).isEqualTo(weights);
      assertThat(arrays(block)).isEqualTo(own);
      NDList outputs = block.forward(new ParameterStore(manager, false), new NDList(x), false);
      assertThat(outputs.head().getShape()).isEqualTo(new Shape(6, 3));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DROPOUT", "LSTM_DROPOUT", "CUSTOM_DROPOUT", "CUSTOM_BOTH"})
  void dropoutFollowsTheContextsKey(Sample sample) {
    Network network = sample.network();

    assertThat(outputs(network, Context.training(1)))
        .isEqualTo(outputs(network, Context.training(1)))
        .isNotEqualTo(outputs(network, Context.training(2)))
        .isNotEqualTo(outputs(network, Context.testing()));
  }

  @ParameterizedTest
  @EnumSource
  void aPassLeavesNothingWithTheWeightsAndOnlyItsOutputsWithTheInput(Sample sample) {
    Network network = sample.network();
    Parameters weights = upload(network.init(0));
    try (NDManager inputs = Torch.newManager(Device.cpu())) {
      int before = manager.getManagedArrays().size();
      NDArray input = Tensors.share(inputs, x);
      NDArray features = network.body(weights, input, Context.training(1));

      assertThat(manager.getManagedArrays()).hasSize(before);
      assertThat(inputs.getManagedArrays().stream().map(NDArray::getUid))
          .containsExactlyInAnyOrder(input.getUid(), features.getUid());
    }
  }

  @Test
  void namesFollowTheTreeAndASharedParameterHasOne() {
    Network shared = Sample.SHARED.network();

    assertThat(String.join(" ", shared.init(0).keySet()))
        .isEqualTo(
            "body.0.0.weight body.0.0.bias body.0.1.weight body.0.1.bias head.weight head.bias");
    assertThat(shared.norms()).containsExactly("body.0.1");
    assertThat(Sample.CUSTOM_NORM.network().init(0))
        .containsKeys("body.0.my_layer.weight", "body.0.my_layer_2.weight");
    assertThat(Sample.FROZEN.network().frozen()).containsOnly("body.2.weight", "body.2.bias");
    assertThat(Sample.BATCH_NORM.network().frozen()).containsOnly("body.3.bias");
  }

  @Test
  void theHeadIsTheLastLinearOrTheSecondBlock() {
    Block head = new SequentialBlock().addAll(linear(5), linear(3));
    Network two = Network.of(Blocks.batchFlattenBlock(), head, INPUT);
    Block body = new SequentialBlock().addAll(linear(2), Blocks.batchFlattenBlock());

    assertThat(two.init(0).get("head.0.weight").shape()).isEqualTo(new Shape(5, 12));
    assertThat(Body.of(Network.of(body, linear(3), INPUT), INPUT).features()).isEqualTo(6);
    assertThat(Body.of(Sample.RESIDUAL.network(), INPUT).dropped())
        .containsExactly("head.weight", "head.bias");
  }

  @Test
  void freshParametersFollowTheSeedAndPretrainedOnesKeepTheirValues() {
    Block pretrained = linear(4);
    pretrained.initialize(manager, DataType.FLOAT32, x.getShape());
    Block block = classifier(pretrained);
    Network network = Network.of(block, INPUT);

    assertThat(network.init(1).get("body.0.weight")).isEqualTo(arrays(pretrained).get(0));
    assertThat(network.init(1).get("head.weight"))
        .isNotEqualTo(network.init(2).get("head.weight"))
        .isEqualTo(Network.of(classifier(linear(4)), INPUT).init(1).get("head.weight"));
    assertThat(Network.of(block, INPUT).init(2)).isEqualTo(network.init(2));
  }

  @Test
  void anInductiveOutputDoesNotDependOnTheOtherQueries() {
    try (Maml maml = Examples.exact(Sample.BATCH_NORM.network(), Adaptation.of(0.1));
        Learner learner = maml.cloneForTesting()) {
      PlainArray first = TASK.queryX().rows(0);
      double[] all = learner.forward(TASK.queryX(), TASK.supportX()).toDoubleArray();

      assertThat(learner.forward(first, TASK.supportX()).toDoubleArray())
          .containsExactly(Arrays.copyOf(all, 3), within(1e-12));
    }
  }

  @Test
  void freshRunningStatisticsGiveTheBlocksOwnOutputsForInference() {
    Block block = Sample.BATCH_NORM.block();
    block.initialize(manager, DataType.FLOAT32, x.getShape());
    Network network = Network.of(block, INPUT);
    NDList own = block.forward(new ParameterStore(manager, false), new NDList(x), false);

    assertThat(outputs(network, running(network)))
        .containsExactly(own.head().toFloatArray(), within(1e-5f));
  }

  private Context running(Network network) {
    RunningStatistics statistics = new RunningStatistics(network.norms(), 0);
    return Context.testing()
        .with(statistics.in(upload(statistics.init(network.init(0), Map.of()))));
  }

  @Test
  void aCustomBlocksBatchNormRefusesOtherStatistics() {
    Network network = Sample.CUSTOM_NORM.network();
    try (Maml maml = Maml.of(network, 0.1);
        Learner learner = maml.cloneForTesting()) {
      assertThatThrownBy(() -> learner.forward(TASK.queryX(), TASK.supportX()))
          .hasMessageContaining("body.0 (Custom) runs batch norm in its own code");
    }
    assertThatThrownBy(() -> outputs(network, running(network)))
        .hasMessageContaining("cannot use inductive or running statistics");
  }

  @Test
  void aCustomBlockWithBothTestsWithBatchStatisticsAndNoDropout() {
    Block block = classifier(new TransformerEncoderBlock(4, 2, 3, 0.4f, Activation::tanh));
    Network network = Network.of(block, INPUT);
    float[] plain = outputs(Sample.TRANSFORMER.network(), Context.training(1));

    assertThat(outputs(network, Context.testing())).isEqualTo(plain);
    assertThat(outputs(network, Context.training(1))).isNotEqualTo(plain);
  }

  @Test
  void batchNormWithNoiseThatCannotBeTurnedOffIsRefused() {
    Block noise = new LambdaBlock(inputs -> Dropout.dropout(inputs.head()));

    assertThatThrownBy(() -> Network.of(classifier(new Custom(Sample.norm(), noise)), INPUT))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("batch norm and draws random numbers");
  }

  @Test
  void aBlockThatWritesIntoItsInputLeavesTheCallersAlone() {
    PlainArray before = PlainArray.of(x);
    outputs(
        Network.of(classifier(LambdaBlock.singleton(a -> a.addi(1))), INPUT), Context.testing());

    assertThat(PlainArray.of(x)).isEqualTo(before);
  }

  @Test
  void aBidirectionalLstmWhoseBiasesAreZeroEqualsOneWithout() {
    LSTM.Builder lstm = LSTM.builder().setStateSize(2).setNumLayers(2).optBidirectional(true);
    Network with = Network.of(classifier(lstm.build()), INPUT);
    Network without = Network.of(classifier(lstm.optHasBiases(false).build()), INPUT);

    assertThat(outputs(with, Context.testing())).isEqualTo(outputs(without, Context.testing()));
  }

  @ParameterizedTest
  @EnumSource
  void onlyBlocksWithCodeOfTheirOwnWarn(Sample sample) {
    List<String> warnings = sample.network().warnings();
    assertThat(new FirstOutputs(sample.network().freeze(), 1).warnings()).isEqualTo(warnings);
    switch (sample) {
      case TRANSFORMER, CUSTOM_NORM ->
          assertThat(warnings).singleElement().asString().contains("each batch's statistics");
      case CUSTOM_DROPOUT ->
          assertThat(warnings).singleElement().asString().contains("global generator");
      case CUSTOM_BOTH -> assertThat(warnings).hasSize(2);
      default -> assertThat(warnings).isEmpty();
    }
  }

  @Test
  void dropoutInTestingAndACutGraphAreWarnedOf() {
    Block always = new LambdaBlock(inputs -> Dropout.dropout(inputs.head()));
    Block detaching = LambdaBlock.singleton(NDArray::duplicate);

    assertThat(Network.of(classifier(always), INPUT).warnings())
        .anyMatch(warning -> warning.contains("random in testing too"));
    assertThat(Network.of(classifier(linear(4), detaching), INPUT).warnings())
        .singleElement()
        .asString()
        .contains("body.1 (LambdaBlock) passes no gradient");
  }

  @Test
  void aMetaModelPrintsTheWarningsOnce() {
    ByteArrayOutputStream heard = new ByteArrayOutputStream();
    PrintStream original = System.err;
    System.setErr(new PrintStream(heard, true, StandardCharsets.UTF_8));
    try (Maml maml = Maml.of(Sample.CUSTOM_DROPOUT.network(), 0.1)) {
      Examples.metaGradient(maml, TASK, 1);
    } finally {
      System.setErr(original);
    }

    assertThat(heard.toString(StandardCharsets.UTF_8)).containsOnlyOnce("global generator");
  }

  @Test
  void anEmbeddingLearnsFromTokens() {
    Block embedding = new IdEmbedding.Builder().setDictionarySize(5).setEmbeddingSize(2).build();
    Network network = Network.of(classifier(embedding, Sample.lstm(0)), new Shape(2));
    PlainArray tokens = PlainArray.of(new long[] {0, 1, 1, 3}, 2, 2);
    PlainArray labels = PlainArray.of(new long[] {0, 2}, 2);
    try (Maml maml = Maml.of(network, 0.1)) {
      Task task = Task.of(tokens, labels, tokens, labels);
      double[] rows = Examples.metaGradient(maml, task, 1).get("body.0.embedding").toDoubles();

      assertThat(rows[6]).isNotZero();
      assertThat(rows[8]).isZero();
    }
  }

  @Test
  void badShapesAndBlocksAreNamed() {
    Network network = Sample.FROZEN.network();
    NDArray wide = manager.zeros(new Shape(2, 3, 5));

    assertThatThrownBy(() -> network.forward(upload(network.init(0)), wide, Context.testing()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("(2, 3, 5)", "(3, 4)");
    assertThatThrownBy(() -> Network.of(Sample.BATCH_NORM.block(), new Shape(4)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("examples of the shape (4)");
    assertThatThrownBy(() -> Network.of(Sample.tanh(), INPUT))
        .hasMessageContaining("has no parameters");
  }
}
