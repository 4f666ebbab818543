package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.optim.Sgd;
import org.maml4j.tasksets.Tasksets;

/** Going on from a run's checkpoint in a loop of one's own. */
class LoadTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"maml", "fomaml", "anil"})
  void aLoopOfOnesOwnGoesOnAsTheRunWould(String algorithm) {
    Config config =
        Runs.glyphs(dir)
            .with("algorithm", algorithm)
            .with("precision", "fp64")
            .with("adaptation-steps", 1)
            .with("meta-batch-size", 1)
            .with("optimizer", "sgd")
            .with("keep-every", 2)
            .with("iterations", 3);
    Path run = Runs.train(config).dir();
    Runs.Heard heard = new Runs.Heard();
    try (Maml maml = Experiments.load(run, "step-2", Config.defaults(), heard);
        MetaOptimizer outer = MetaOptimizer.of(maml, Sgd.of(0.01));
        Tasksets data = Tasksets.glyphs().shots(1).open();
        Learner learner = maml.clone()) {
      Task task = data.train().task(2);
      learner.adapt(Losses.crossEntropy(learner.forward(task.supportX()), task.supportY()));
      outer.add(
          learner.metaGradient(Losses.crossEntropy(learner.forward(task.queryX()), task.queryY())));
      outer.step();
      Map<String, PlainArray> expected = Runs.read(run, "last").weights();
      assertThat(maml.weights())
          .containsOnlyKeys(expected.keySet())
          .allSatisfy(
              (name, weight) ->
                  assertThat(weight.toDoubles())
                      .containsExactly(expected.get(name).toDoubles(), within(1e-12)));
    }
    assertThat(heard.warnings).isEmpty();
  }

  @Test
  void anInnerStepOnZeroWeightsHasItsClosedForm() {
    Config config =
        Runs.waves(dir).with("precision", "fp64").with("fast-lr", 0.25).with("iterations", 0);
    try (Maml maml = Experiments.load(Runs.file(Runs.train(config).dir(), "last"))) {
      Map<String, PlainArray> zeros = new HashMap<>(maml.weights());
      zeros.replaceAll(
          (name, w) -> PlainArray.of(new double[(int) w.shape().size()], w.shape().getShape()));
      maml.load(zeros);
      try (Learner learner = maml.clone()) {
        PlainArray x = PlainArray.of(new double[] {1}, 1, 1);
        learner.adapt(
            Losses.meanSquaredError(learner.forward(x), PlainArray.of(new double[] {3}, 1, 1)));
        // Only the head's bias b moves: (b - 3)² has the slope -6, so b becomes 0.25 * 6.
        assertThat(learner.forward(x).toDoubleArray()).containsExactly(1.5);
      }
    }
  }

  @Test
  void whatAMamlCannotHoldIsNamed() {
    Path run =
        Runs.train(Runs.waves(dir).with("algorithm", "meta-sgd").with("iterations", 1)).dir();
    Runs.Heard heard = new Runs.Heard();
    try (Maml maml = Experiments.load(run, "last", Config.defaults(), heard)) {
      assertThat(Runs.read(run, "last").weights()).hasSize(12).containsAllEntriesOf(maml.weights());
    }
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("meta-sgd", "leaves out 6 tensors");
    assertThatThrownBy(
            () -> Experiments.load(run, "last", Config.defaults().with("width", 9), heard))
        .hasMessageContaining("--width has no say");
  }

  @Test
  void howARunPreparedItsInputsIsSaid() {
    Config config =
        Runs.glyphs(dir)
            .with("iterations", 0)
            .with("norm", "inductive")
            .with("pixel-mean", 0.25)
            .with("pixel-std", 0.5);
    Runs.Heard heard = new Runs.Heard();
    Experiments.load(Runs.train(config).dir(), "last", Config.defaults(), heard).close();
    assertThat(String.join(" ", heard.warnings)).contains("inductively", "[0.25]", "[0.5]");
  }
}
