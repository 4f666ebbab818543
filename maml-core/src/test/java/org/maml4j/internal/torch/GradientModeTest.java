package org.maml4j.internal.torch;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDScope;
import ai.djl.pytorch.jni.JniUtils;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Adaptation;
import org.maml4j.Examples;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.optim.Adam;

/** Each host program has a thread of its own, on which no other test has left a learner open. */
class GradientModeTest {
  private final Task task = Examples.DENSE.task(0);
  private final Maml maml = Maml.of(Examples.DENSE.network(), 0.1);

  @AfterEach
  void close() {
    maml.close();
  }

  private static void asHost(boolean recording, Runnable program) {
    CompletableFuture.runAsync(
            () -> {
              JniUtils.setGradMode(recording);
              program.run();
              assertThat(JniUtils.isGradMode()).isEqualTo(recording);
            },
            work -> new Thread(work).start())
        .join();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theGradientModeIsTheHostsWheneverNoLearnerIsOpen(boolean recording) {
    asHost(
        recording,
        () -> {
          try (MetaOptimizer outer = MetaOptimizer.of(maml, Adam.of(0.1))) {
            try (Learner learner = maml.clone()) {
              Examples.adapt(learner, task);
              outer.add(Examples.metaGradient(learner, task));
            }
            outer.step();
            assertThat(JniUtils.isGradMode()).isEqualTo(recording);
          }
        });
  }

  @Test
  void aThreadRecordsUntilItsLastLearnerIsClosed() {
    asHost(
        false,
        () -> {
          Learner first = maml.clone();
          try (Learner second = maml.clone()) {
            second.with(second.network(), Parameters.of(Map.of()), Adaptation.of(1));
            NDArray bias = second.parameters().get("head.bias");
            first.close();

            assertThat(second.metaGradient(bias.mul(3).sum()).get("head.bias").toFloatArray())
                .containsExactly(3, 3, 3);
          }
        });
  }

  @Test
  void aLearnerThatChangesThreadsRecordsOnTheNewOne() {
    Learner learner = maml.clone();
    asHost(
        false,
        () -> {
          try (learner) {
            NDArray loss = learner.parameters().get("head.bias").mul(3).sum();
            assertThat(learner.metaGradient(loss).get("head.bias").toFloatArray())
                .containsExactly(3, 3, 3);
          }
        });
  }

  @Test
  void aLearnerThatAPredictorKeepsDoesNotKeepTheMode() {
    asHost(
        false,
        () -> {
          try (Learner kept = GradientMode.keptThrough(maml::clone)) {
            assertThat(JniUtils.isGradMode()).isFalse();
            assertThat(kept.steps()).isZero();
          }
        });
  }

  @Test
  void aScopeAroundOneCloneLeavesLaterClonesWhole() {
    Map<String, PlainArray> scoped;
    try (NDScope scope = new NDScope()) {
      scope.suppressNotUsedWarning();
      scoped = Examples.metaGradient(maml, task, 1);
    }

    assertThat(Examples.metaGradient(maml, task, 1)).isEqualTo(scoped);
  }
}
