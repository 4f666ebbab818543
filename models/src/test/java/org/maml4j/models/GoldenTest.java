package org.maml4j.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Losses.crossEntropy;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.algorithms.Anil;
import org.maml4j.algorithms.MetaSgd;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.tape.AutogradEngine;
import org.maml4j.internal.torch.Torch;
import org.maml4j.kernels.internal.ScalarKernels;

/** Holds every way to a meta-gradient equal to learn2learn's, in float64. */
class GoldenTest {
  private static final Offset<Double> TOLERANCE = within(1e-9);
  private static final Adaptation ALL = Adaptation.of(0.125);
  private static final Map<String, InnerSettings> CASES =
      new TreeMap<>(
          Map.of(
              "maml-1", new InnerSettings(ALL, 1, false, 0),
              "maml-3", new InnerSettings(ALL, 3, false, 0),
              "fomaml-3", new InnerSettings(ALL.firstOrder(), 3, false, 0),
              "anil-3", new InnerSettings(ALL.only("classifier.*"), 3, false, 0)));

  static Stream<Arguments> cases() {
    return Arrays.stream(Golden.values())
        .flatMap(golden -> CASES.keySet().stream().map(name -> Arguments.of(golden, name)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aLearnerMatchesLearn2learn(Golden golden, String name) {
    InnerSettings protocol = CASES.get(name);
    Result result = new Result(new ArrayList<>(), new TreeMap<>());
    try (Maml maml =
        Maml.builder(golden.network, protocol.adaptation()).precision(DataType.FLOAT64).build()) {
      maml.load(golden.under("init/"));
      for (Task task : golden.tasks()) {
        try (Learner learner = maml.clone()) {
          for (int step = 0; step < protocol.steps(); step++) {
            learner.adapt(crossEntropy(learner.forward(task.supportX()), task.supportY()));
          }
          NDArray logits = learner.forward(task.queryX());
          NDArray loss = crossEntropy(logits, task.queryY());
          result
              .outcomes()
              .add(new Outcome(loss.getDouble(), PlainArray.of(logits), task.queryY()));
          result.add(learner.metaGradient(loss), golden.tasks().size());
        }
      }
    }

    assertMatches(golden, name, result);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theAutogradLoopMatchesLearn2learn(Golden golden, String name) {
    assertMatches(golden, name, InnerLoop.autograd(golden.network));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theFusedLoopMatchesLearn2learn(Golden golden, String name) {
    assertMatches(golden, name, InnerLoop.fused(golden.network));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theTapeMatchesLearn2learn(Golden golden, String name) {
    assertMatches(golden, name, InnerLoop.tape(golden.network, new AutogradEngine()));
  }

  @ParameterizedTest
  @EnumSource
  void theTapeOnOurKernelsMatchesLearn2learnInSinglePrecision(Golden golden) {
    InnerLoop tape = InnerLoop.tape(golden.network, new KernelEngine(new ScalarKernels()));
    Result result =
        Result.of(
            tape, golden.under("init/"), golden.tasks(), CASES.get("maml-3"), DataType.FLOAT32);

    Map<String, PlainArray> expected = golden.under("maml-3/grad/");
    double largest =
        expected.values().stream()
            .flatMapToDouble(part -> Arrays.stream(part.toDoubles()))
            .map(Math::abs)
            .max()
            .orElseThrow();
    expected.forEach(
        (key, value) ->
            assertThat(result.gradient().get(key))
                .as(key)
                .containsExactly(value.toDoubles(), within(1e-4 * largest)));
  }

  @ParameterizedTest
  @EnumSource
  void anilMatchesLearn2learn(Golden golden) {
    assertMatches(golden, "anil-3", resultOf(golden, new Anil(List.of("classifier.*")), 3));
  }

  @ParameterizedTest
  @EnumSource(names = {"OMNIGLOT_FC", "CNN4"})
  void metaSgdMatchesLearn2learn(Golden golden) {
    Result result = resultOf(golden, new MetaSgd(), 2);
    golden
        .under("meta-sgd-2/rate-grad/")
        .forEach(
            (key, value) ->
                assertClose(key, result.gradient().remove("rate/" + key), value.toDoubles()));

    assertMatches(golden, "meta-sgd-2", result);
  }

  private static Result resultOf(Golden golden, Algorithm algorithm, int steps) {
    InnerSettings protocol = new InnerSettings(ALL, steps, false, 0);
    TaskByTask tasks =
        new TaskByTask(
            algorithm, golden.network, protocol, protocol, RunningStatistics.NONE, false);
    Map<String, PlainArray> state = tasks.init(0);
    state.putAll(golden.under("init/"));
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      Update update =
          tasks.step(
              Result.upload(manager, state, DataType.FLOAT64),
              new MicroBatch(0, 0, 0, golden.tasks()));
      Result result = new Result(update.outcomes(), new TreeMap<>());
      result.add(update.gradient(), golden.tasks().size());
      return result;
    }
  }

  private static void assertMatches(Golden golden, String name, InnerLoop loop) {
    Map<String, PlainArray> weights = golden.under("init/");
    InnerSettings protocol = CASES.get(name);
    assertMatches(
        golden, name, Result.of(loop, weights, golden.tasks(), protocol, DataType.FLOAT64));
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      Parameters start = Result.upload(manager, weights, DataType.FLOAT64);
      List<List<Outcome>> tested =
          loop.evaluate(start, new MicroBatch(0, 0, 0, golden.tasks()), protocol, false);
      assertOutcomesMatch(golden, name, tested.stream().flatMap(List::stream).toList());
    }
  }

  private static void assertMatches(Golden golden, String name, Result result) {
    assertOutcomesMatch(golden, name, result.outcomes());
    Map<String, PlainArray> expected = golden.under(name + "/grad/");
    assertThat(result.gradient()).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (key, value) -> assertClose(key, result.gradient().get(key), value.toDoubles()));
  }

  private static void assertOutcomesMatch(Golden golden, String name, List<Outcome> outcomes) {
    double loss = outcomes.stream().mapToDouble(Outcome::loss).average().orElseThrow();
    double[] logits =
        outcomes.stream()
            .flatMapToDouble(task -> Arrays.stream(task.outputs().toDoubles()))
            .toArray();
    assertClose("loss", new double[] {loss}, golden.values(name + "/loss"));
    assertClose("logits", logits, golden.values(name + "/logits"));
  }

  private static void assertClose(String what, double[] actual, double[] expected) {
    assertThat(actual).as(what).containsExactly(expected, TOLERANCE);
  }
}
