package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;
import static org.maml4j.Losses.crossEntropy;
import static org.maml4j.PyTorchValues.assertMatches;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.Classifier;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Sgd;

/** Published variants of MAML on the public API, against {@code pytorch_values.py}. */
class VariantsTest {
  private static final Adaptation MOMENTUM = Adaptation.of(Sgd.of(0.5).withMomentum(0.9));
  private static final Network NETWORK = new Tanh();
  private static final Network BODY = Body.of(NETWORK, new Shape(2));

  private record Tanh() implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      Map<String, PlainArray> weights = new LinkedHashMap<>();
      weights.put("body", waves(0, 4, 2));
      weights.put("head.weight", waves(1, 3, 4));
      weights.put("head.bias", waves(2, 3));
      return weights;
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return x.matMul(parameters.get("body").transpose()).tanh();
    }

    @Override
    public NDArray head(Parameters parameters, NDArray features, Context context) {
      return Linear.linear(features, parameters.get("head.weight"), parameters.get("head.bias"))
          .head();
    }
  }

  /** A network whose features are scaled by one plus a context. */
  private record Modulated(Network network) implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return network.init(seed);
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return network.body(parameters, x, context).mul(parameters.get("context").add(1));
    }

    @Override
    public NDArray head(Parameters parameters, NDArray features, Context context) {
      return network.head(parameters, features, context);
    }
  }

  private static PlainArray waves(int phase, long... shape) {
    IntStream positions = IntStream.range(0, (int) new Shape(shape).size());
    return PlainArray.of(
        positions.mapToDouble(i -> Math.sin(phase + 0.7 * i * i)).toArray(), shape);
  }

  private static Task task(int ways) {
    long rows = 2L * ways;
    PlainArray labels = PlainArray.of(LongStream.range(0, rows).map(i -> i % ways).toArray(), rows);
    return Task.of(waves(3, rows, 2), labels, waves(4, rows, 2), labels);
  }

  private static Learner withContext(Learner learner, Adaptation adaptation) {
    NDArray zeros = learner.tensor(PlainArray.filled(0, new Shape(4)));
    return learner.with(
        new Modulated(learner.network()),
        Parameters.of(Map.of("context", zeros)),
        adaptation.only("context"));
  }

  private static Learner withPrototypes(
      Learner learner, Adaptation adaptation, NDArray features, PlainArray labels, int ways) {
    NDArray members = learner.tensor(labels).oneHot(ways, DataType.FLOAT64).transpose();
    NDArray means = members.matMul(features).div(members.sum(new int[] {1}, true));
    Parameters head =
        Parameters.of(
            List.of("head.weight", "head.bias"),
            List.of(means.mul(2), means.square().sum(new int[] {1}).neg()));
    return learner.with(NETWORK, head, adaptation);
  }

  private static Learner adapted(String variant, Learner learner, PlainArray x, PlainArray y) {
    for (int step = 0; step < 2; step++) {
      NDArray loss = crossEntropy(learner.forward(x), y);
      if (variant.equals("clipped")) {
        Parameters gradient = learner.gradient(loss);
        NDArray norm =
            gradient.tensors().stream()
                .map(g -> g.square().sum())
                .reduce(NDArray::add)
                .orElseThrow()
                .sqrt();
        learner.descend(gradient.map((name, g) -> g.mul(0.1).div(norm.maximum(0.1))));
      } else {
        learner.adapt(loss);
      }
    }
    return learner;
  }

  private static Learner byHand(String variant, Learner learner, Task task) {
    NDArray features =
        learner
            .network()
            .body(learner.parameters(), learner.tensor(task.supportX()), Context.testing());
    Learner start =
        switch (variant) {
          case "cavia" -> withContext(learner, MOMENTUM);
          case "proto-maml" ->
              withPrototypes(learner, MOMENTUM, features, task.supportY(), task.ways());
          default -> learner;
        };
    return adapted(variant, start, task.supportX(), task.supportY());
  }

  private static Algorithm algorithm(String variant) {
    return episode -> {
      PlainArray x = episode.supportX();
      PlainArray y = episode.supportY();
      Learner learner = episode.learner();
      Learner start =
          switch (variant) {
            case "cavia" -> withContext(learner, episode.adaptation());
            case "proto-maml" ->
                withPrototypes(
                    learner, episode.adaptation(), episode.features(x), y, episode.ways());
            default -> learner;
          };
      return episode.model(adapted(variant, start, x, y));
    };
  }

  private static Network network(String variant) {
    return variant.equals("proto-maml") ? BODY : NETWORK;
  }

  private static TaskByTask run(Algorithm algorithm, Network network) {
    InnerSettings inner = new InnerSettings(MOMENTUM, 2, false, 0);
    return new TaskByTask(algorithm, network, inner, inner, RunningStatistics.NONE, false);
  }

  private static <T> T atStart(TaskByTask run, Function<Parameters, T> work) {
    try (Weights weights = new Weights(run.init(0), run.frozen(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      return work.apply(weights.view(scope));
    }
  }

  private static MicroBatch batch(Task... tasks) {
    return new MicroBatch(0, 0, 0, List.of(tasks));
  }

  private static double[] predicted(TaskByTask run, Task task) {
    try (Classifier classifier =
        atStart(run, s -> run.adapt(s, task.supportX(), task.supportY()))) {
      return IntStream.range(0, (int) task.queryX().shape().head())
          .mapToObj(row -> classifier.logits(task.queryX().rows(row)))
          .flatMap(List::stream)
          .flatMapToDouble(Arrays::stream)
          .toArray();
    }
  }

  @ParameterizedTest
  @CsvSource({"cavia,3", "clipped,3", "proto-maml,3", "proto-maml,2"})
  void aLoopOfOnesOwnMatchesPyTorch(String variant, int ways) {
    Task task = task(ways);
    try (Maml maml = Examples.exact(network(variant), MOMENTUM);
        Learner start = maml.clone()) {
      Learner learner = byHand(variant, start, task);

      String name = variant + "-" + ways;
      assertMatches(name + "-logits", PlainArray.of(learner.forward(task.queryX())).toDoubles());
      assertMatches(name + "-gradient", flat(Examples.metaGradient(learner, task).toPlain()));
    }
  }

  @ParameterizedTest
  @CsvSource({"cavia,3", "clipped,3", "proto-maml,3", "proto-maml,2"})
  void anAlgorithmMatchesPyTorchInTrainingTestingAndPrediction(String variant, int ways) {
    Task task = task(ways);
    TaskByTask run = run(algorithm(variant), network(variant));
    String name = variant + "-" + ways;

    assertMatches(
        name + "-gradient", flat(atStart(run, s -> run.step(s, batch(task)).gradient().toPlain())));
    // The second of two tasks, which must start as the first did.
    assertMatches(
        name + "-logits",
        atStart(run, s -> run.evaluate(s, batch(task, task), false))
            .get(1)
            .get(0)
            .outputs()
            .toDoubles());
    assertMatches(name + "-logits", predicted(run, task));
  }

  @Test
  void aContextNeverEntersTheOuterStep() {
    try (Maml maml = Examples.exact(NETWORK, MOMENTUM);
        MetaOptimizer outer = MetaOptimizer.of(maml, Adam.of(0.1).withWeightDecay(0.5));
        Learner start = maml.clone()) {
      outer.add(Examples.metaGradient(byHand("cavia", start, task(3)), task(3)));
      outer.step();

      assertThat(maml.weights()).containsOnlyKeys("body", "head.weight", "head.bias");
    }
  }

  @Test
  void aHeadlessLearnerGivesAllItsFeaturesInPrediction() {
    PlainArray x = PlainArray.of(new double[] {1, 0, 0, 1}, 2, 2);
    PlainArray labels = PlainArray.of(new long[] {0, 1}, 2);
    TaskByTask run = run(episode -> episode.model(episode.learner()), BODY);

    // The queries are unit vectors, so the features are the tanh of the weight's columns.
    double[] w = waves(0, 4, 2).toDoubles();
    assertThat(predicted(run, Task.of(x, labels, x, labels)))
        .containsExactly(
            IntStream.of(0, 2, 4, 6, 1, 3, 5, 7).mapToDouble(i -> Math.tanh(w[i])).toArray(),
            within(1e-12));
    assertThat(run.init(0)).containsOnlyKeys("body");
  }

  @Test
  void theWaysAreEachSupportSetsOwnAndNoneInRegression() {
    List<Integer> ways = new ArrayList<>();
    TaskByTask run =
        run(
            episode -> {
              ways.add(episode.ways());
              return episode.model(episode.learner());
            },
            BODY);
    Task regression = Task.of(waves(0, 2, 2), waves(1, 2, 4), waves(2, 2, 2), waves(3, 2, 4));
    atStart(run, s -> run.step(s, batch(task(3))));
    atStart(run, s -> run.evaluate(s, batch(task(4), regression), false));
    predicted(run, task(2));

    assertThat(ways).containsExactly(3, 4, 0, 2);
    assertThat(regression.ways()).isZero();
  }
}
