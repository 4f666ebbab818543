package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.heads.Head;
import org.maml4j.experiments.internal.heads.HeadSettings;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.BatchMethod;
import org.maml4j.experiments.internal.run.MethodRequest;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/** The methods and heads against what {@code src/test/python/pytorch_methods.py} computed. */
class PyTorchMethodsTest {
  private static final Map<String, PlainArray> TORCH =
      Safetensors.read(Path.of("src/test/resources/methods/pytorch.safetensors")).tensors();
  private static final Task TASK =
      Task.of(
              TORCH.get("support_x"),
              TORCH.get("support_y"),
              TORCH.get("query_x"),
              TORCH.get("query_y"))
          .withClasses(List.of(5, 0, 3));

  private static Map<String, PlainArray> under(String prefix) {
    Map<String, PlainArray> found = new TreeMap<>();
    TORCH.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }

  private static <T> T with(
      String name,
      String algorithm,
      String options,
      BiFunction<BatchAlgorithm, Parameters, T> work) {
    Config config =
        Config.of(
                Map.of(
                    "dataset", "glyphs", "image-size", 32, "ways", 3, "model", "cnn4", "width", 4))
            .with("algorithm", algorithm)
            .with("norm", "transductive")
            .with("precision", "fp64");
    for (String option : options == null ? new String[0] : options.split(" ")) {
      config = config.with(option.split("=")[0], option.split("=")[1]);
    }
    BatchAlgorithm method =
        BatchMethod.forPredicting(
            MethodRequest.of(
                RunSpec.of(config), new Shape(1, 32, 32), 3, List.of(0, 1, 2, 3, 4, 5, 6)));
    Map<String, PlainArray> state = new LinkedHashMap<>(method.init(0));
    state.putAll(under("body:"));
    state.putAll(under(name + ":state:"));
    try (Weights weights = new Weights(state, method.frozen(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      return work.apply(method, weights.view(scope));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "matching, matching,",
    "relation, relation,",
    "r2d2, r2d2, ridge-lambda=0.1",
    "metaoptnet, metaoptnet, svm-c=0.2",
    "boil, boil, adaptation-steps=2 fast-lr=0.1",
    "proto-maml, proto-maml, adaptation-steps=2 fast-lr=0.1",
    "cavia, cavia, adaptation-steps=2 fast-lr=0.1 context-size=6",
    "unicorn, unicorn, adaptation-steps=2 fast-lr=0.1",
    "kfo, kfo, adaptation-steps=2 fast-lr=0.1",
    "baseline++, baseline++,",
    "cosface, cosface,",
    "same-step-norms, maml++, adaptation-steps=2 first-order-share=0 same-step-norms=true",
    "meta-baseline-first, meta-baseline, pretrain-share=1",
    "meta-baseline, meta-baseline, pretrain-share=0",
    "task-norm, maml, adaptation-steps=2 fast-lr=0.1 norm=task"
  })
  void theLossAndTheMetaGradientArePyTorchs(String name, String algorithm, String options) {
    Map<String, PlainArray> gradient =
        with(
            name,
            algorithm,
            options,
            (method, state) -> {
              Update update = method.step(state, new MicroBatch(0, 0, 0, List.of(TASK)));
              assertThat(update.outcomes().get(0).loss())
                  .isCloseTo(TORCH.get(name + ":loss").toDoubles()[0], within(1e-8));
              Map<String, PlainArray> learned = update.gradient().toPlain();
              learned.keySet().removeAll(method.averaged());
              return learned;
            });

    Map<String, PlainArray> expected = under(name + ":gradient:");
    assertThat(gradient.keySet()).isEqualTo(expected.keySet());
    assertThat(Math.abs(expected.get("features.0.conv.weight").toDoubles()[0])).isGreaterThan(1e-5);
    expected.forEach(
        (part, value) ->
            assertThat(gradient.get(part).toDoubles())
                .as(part)
                .containsExactly(value.toDoubles(), within(1e-8)));
  }

  @ParameterizedTest
  @CsvSource({"baseline++, test-adaptation-steps=2 test-fast-lr=0.1", "cosface,"})
  void aPretrainedBodyGetsPyTorchsHead(String algorithm, String options) {
    Outcome tested =
        with(
            algorithm,
            algorithm,
            options,
            (method, state) ->
                method
                    .evaluate(state, new MicroBatch(0, 0, 0, List.of(TASK)), false)
                    .get(0)
                    .get(0));

    assertThat(tested.outputs().toDoubles())
        .containsExactly(TORCH.get(algorithm + ":tested").toDoubles(), within(1e-8));
  }

  @ParameterizedTest
  @EnumSource(Head.class)
  void aHeadGivesPyTorchsLogitsOnFixedFeatures(Head head) {
    Map<String, PlainArray> given = under("heads:");

    PlainArray logits =
        new HeadSettings(head, head.lambda(), head.steps())
            .logits(
                given.get("support"), TASK.supportY(), given.get("queries"), given.get("centre"));

    assertThat(logits.toDoubles())
        .containsExactly(given.get(head.word()).toDoubles(), within(1e-8));
  }
}
