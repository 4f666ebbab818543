package org.maml4j.internal.episodes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Context;
import org.maml4j.Examples;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.layers.SingleValues;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/** What each way of running tasks makes of a norm that gets too few values, or a reshaped batch. */
class RunNormsTest {
  enum Loop {
    FUSED,
    AUTOGRAD,
    EPISODES;

    BatchAlgorithm on(Network network, boolean inductive) {
      InnerSettings inner = new InnerSettings(Adaptation.of(0), 1, inductive, 0);
      Algorithm unadapted = episode -> episode.model(episode.learner());
      return switch (this) {
        case FUSED -> InnerLoop.fused(network).under(inner);
        case AUTOGRAD -> InnerLoop.autograd(network).under(inner);
        case EPISODES ->
            new TaskByTask(unadapted, network, inner, inner, RunningStatistics.NONE, false);
      };
    }
  }

  private static Outcome trainAndTest(BatchAlgorithm algorithm, Task task) {
    MicroBatch batch = new MicroBatch(0, 0, 0, List.of(task, task));
    try (Weights weights =
            new Weights(algorithm.init(0), Set.of(), DataType.FLOAT64, Device.cpu());
        NDManager scope = Torch.newManager(Device.cpu())) {
      Outcome trained = algorithm.step(weights.view(scope), batch).outcomes().get(1);
      assertThat(algorithm.evaluate(weights.view(scope), batch, false).get(1))
          .containsExactly(trained);
      return trained;
    }
  }

  private static List<String> warningsOfOneQuery(Loop loop, Examples example, boolean inductive) {
    Task task = example.task(0);
    PrintStream terminal = System.err;
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    System.setErr(new PrintStream(written, true, UTF_8));
    try {
      trainAndTest(
          loop.on(example.network(), inductive),
          Task.of(task.supportX(), task.supportY(), task.queryX().rows(0), task.queryY().rows(0)));
    } finally {
      System.setErr(terminal);
    }
    return written.toString(UTF_8).lines().filter(line -> line.startsWith("Warning")).toList();
  }

  @ParameterizedTest
  @EnumSource
  void aSingleQueryWarnsOnceAndOnlyWhereItsNormErasesIt(Loop loop) {
    assertThat(warningsOfOneQuery(loop, Examples.DENSE, false))
        .singleElement()
        .asString()
        .contains("first.norm", "--norm inductive");
    assertThat(warningsOfOneQuery(loop, Examples.DENSE, true)).isEmpty();
    assertThat(warningsOfOneQuery(loop, Examples.CONVOLUTIONAL, false)).isEmpty();
  }

  @Test
  void theWarningEscapesALayersName() {
    PrintStream terminal = System.err;
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    System.setErr(new PrintStream(written, true, UTF_8));
    try {
      SingleValues.warning().check("a\tb", new Shape(1, 3));
    } finally {
      System.setErr(terminal);
    }
    assertThat(written.toString(UTF_8)).contains("The norm a\\tb takes");
  }

  record Folding() implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return Map.of("scale", PlainArray.of(new double[] {1}, 1));
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      NDArray scale = parameters.get("scale");
      return context
          .normalize("norm", x.reshape(-1, 1), scale, scale.zerosLike(), 1e-12)
          .reshape(-1, 2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTOGRAD", "EPISODES"})
  void aReshapedBatchIsNormalisedByTheWholeSupportSet(Loop loop) {
    PlainArray support = PlainArray.of(new double[] {1, 1, 5, 5}, 2, 2); // mean 3, deviation 2
    PlainArray query = PlainArray.of(new double[] {7, 2}, 1, 2);

    Outcome outcome =
        trainAndTest(loop.on(new Folding(), true), Task.of(support, support, query, query));

    assertThat(outcome.outputs().toDoubles()).containsExactly(new double[] {2, -0.5}, within(1e-9));
  }
}
