package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.OuterLoop;
import org.maml4j.internal.outer.Plan;
import org.maml4j.internal.outer.TorchComputation;
import org.maml4j.layers.Initializer;
import org.maml4j.optim.Sgd;

class RunningStatisticsTest {
  private static final Network NORM =
      new Sequence(
          new Shape(1),
          List.of(new Norm("norm", 1, 1e-12, Initializer.constant(1))),
          new Dense("head", 1, 2, Initializer.xavierUniform()));
  private static final PlainArray LABELS = PlainArray.of(new long[] {0, 1}, 2);

  /** The support set is n and n + 2, and the queries are n + 4 and n + 10. */
  private static Task task(long n) {
    return Task.of(
        PlainArray.of(new double[] {n, n + 2}, 2, 1),
        LABELS,
        PlainArray.of(new double[] {n + 4, n + 10}, 2, 1),
        LABELS);
  }

  private static OuterLoop loop(TaskByTask algorithm) {
    return new OuterLoop(
        new TorchComputation(algorithm, Sgd.of(0), new Hardware(Device.cpu(), DataType.FLOAT64, 2)),
        new Plan(1, 1),
        0);
  }

  private static double value(OuterLoop loop, String name) {
    return loop.weights().get(name).toDoubles()[0];
  }

  @Test
  void theyFollowTrainingAndNormaliseATestThatLeavesThemAlone() {
    Body body = Body.of(NORM, new Shape(1));
    InnerSettings none = new InnerSettings(Adaptation.of(0), 0, false, 0);
    RunningStatistics statistics = new RunningStatistics(body.norms(), 0);
    try (OuterLoop loop =
        loop(new TaskByTask(new ProtoNet(), body, none, none, statistics, true))) {
      for (int iteration = 0; iteration <= 10; iteration++) {
        loop.step(iteration, RunningStatisticsTest::task, 2, 0, Clipping.NONE);
      }
      // Task n has the mean n + 4. Ten steps are averaged, and the next gets a share of 0.1.
      double mean = 0.9 * 13.5 + 0.1 * 24.5;
      double variance = 56 / 3.0;
      assertThat(value(loop, "norm.running_mean")).isCloseTo(mean, within(1e-9));
      assertThat(value(loop, "norm.running_var")).isCloseTo(variance, within(1e-9));

      Map<String, PlainArray> before = loop.weights();
      double[] logits =
          loop.evaluate(RunningStatisticsTest::task, 1, true).get(0).get(0).outputs().toDoubles();
      assertThat(logits[1] - logits[0]).isCloseTo((16 - 4) / variance, within(1e-9));
      assertThat(loop.weights()).isEqualTo(before);
    }
  }

  @Test
  void mamlPlusPlusKeepsThemForEachStep() {
    InnerSettings one = new InnerSettings(Adaptation.of(0.1), 1, false, 0);
    MamlPlusPlus algorithm = new MamlPlusPlus(NORM.norms(), 1, 0, 0);
    RunningStatistics statistics = new RunningStatistics(NORM.norms(), 1);
    try (OuterLoop loop = loop(new TaskByTask(algorithm, NORM, one, one, statistics, true))) {
      loop.step(0, RunningStatisticsTest::task, 1, 0, Clipping.NONE);

      assertThat(value(loop, "step-0/norm.running_mean")).isCloseTo(1, within(1e-9));
      assertThat(value(loop, "norm.running_mean")).isCloseTo(7, within(1e-9));
      assertThat(value(loop, "norm.running_var")).isCloseTo(18, within(1e-9));
    }
  }
}
