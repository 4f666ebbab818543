package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Sgd;

class LearnerTest {
  private final Network network = Examples.DENSE.network();
  private final Task task = Examples.DENSE.task(0);

  private static List<String> changed(
      Map<String, PlainArray> before, Map<String, PlainArray> after) {
    return before.keySet().stream()
        .filter(name -> !before.get(name).equals(after.get(name)))
        .toList();
  }

  @Test
  void adaptingChangesTheLearnerButNotTheMetaModel() {
    try (Maml maml = Maml.of(network, 0.5);
        Learner learner = maml.clone()) {
      Map<String, PlainArray> before = maml.weights();
      Examples.adapt(learner, task);

      assertThat(changed(before, learner.parameters().toPlain()))
          .contains("first.weight", "head.bias");
      assertThat(maml.weights()).isEqualTo(before);
    }
  }

  @Test
  void frozenParametersAreLeftAloneByTheInnerAndTheOuterLoop() {
    try (Maml maml = Maml.of(network.freeze("first.*").freeze("second.*"), 0.5);
        MetaOptimizer outer = MetaOptimizer.of(maml, Adam.of(0.1).withDecoupledWeightDecay(0.5));
        Learner learner = maml.clone()) {
      Map<String, PlainArray> before = maml.weights();
      Examples.adapt(learner, task);
      outer.add(Examples.metaGradient(learner, task));
      outer.step();

      assertThat(changed(before, learner.parameters().toPlain()))
          .containsExactly("head.weight", "head.bias");
      assertThat(changed(before, maml.weights())).containsExactly("head.weight", "head.bias");
    }
  }

  @Test
  void aParameterThatDoesNotAdaptIsStillMetaLearned() {
    try (Maml maml = Examples.exact(network, Adaptation.of(0.5).only("head.*").except("*.bias"));
        Learner learner = maml.clone()) {
      Examples.adapt(learner, task);

      assertThat(changed(maml.weights(), learner.parameters().toPlain()))
          .containsExactly("head.weight");
      assertThat(Examples.metaGradient(learner, task).get("first.weight").abs().max().getDouble())
          .isGreaterThan(1e-3);
    }
  }

  @Test
  void anUnusedParameterIsNamedOrAllowed() {
    Network product = new Product(new double[] {3}, new double[] {-2});
    try (Maml strict = Examples.exact(product, Adaptation.of(0.25));
        Maml lenient = Examples.exact(product, Adaptation.of(0.25).allowUnused());
        Learner refusing = strict.clone();
        Learner allowing = lenient.clone()) {
      assertThatThrownBy(() -> refusing.adapt(refusing.parameters().get("a").square().sum()))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("does not depend on b.", "allowUnused");
      allowing.adapt(allowing.parameters().get("a").square().sum());

      assertThat(flat(refusing.parameters().toPlain())).containsExactly(3, -2);
      assertThat(flat(allowing.parameters().toPlain())).containsExactly(1.5, -2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCloneOfALearnerGoesOnFromItAndOutlivesIt(boolean secondOrder) {
    Adaptation adaptation = Adaptation.of(Sgd.of(0.2).withMomentum(0.5));
    try (Maml maml = Examples.exact(network, secondOrder ? adaptation : adaptation.firstOrder())) {
      Learner parent = maml.clone();
      Examples.adapt(parent, task);
      try (Learner child = parent.clone()) {
        Examples.adapt(child, task);
        assertThat(flat(Examples.metaGradient(parent, task).toPlain()))
            .containsExactly(flat(Examples.metaGradient(maml, task, 1)), within(1e-12));
        parent.close();
        Examples.adapt(child, task);

        assertThat(flat(Examples.metaGradient(child, task).toPlain()))
            .containsExactly(flat(Examples.metaGradient(maml, task, 3)), within(1e-12));
      }
    }
  }

  @Test
  void anOpenLearnerKeepsItsWeightsWhenTheMetaModelMovesOrCloses() {
    Maml maml = Maml.of(network, 0.5);
    Map<String, PlainArray> expected = Examples.metaGradient(maml, task, 1);
    try (Learner learner = maml.clone()) {
      maml.load(network.init(7));
      maml.close();
      Examples.adapt(learner, task);

      assertThat(Examples.metaGradient(learner, task).toPlain()).isEqualTo(expected);
    }
  }

  @Test
  void learnersOnSeveralThreadsGiveWhatOneThreadDoes() {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try (Maml maml = Examples.exact(network, Adaptation.of(0.3))) {
      IntFunction<double[]> gradient =
          i -> flat(Examples.metaGradient(maml, Examples.DENSE.task(i), 2));
      List<double[]> together =
          IntStream.range(0, 32)
              .mapToObj(i -> CompletableFuture.supplyAsync(() -> gradient.apply(i), pool))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .toList();

      for (int i = 0; i < together.size(); i++) {
        assertThat(together.get(i)).containsExactly(gradient.apply(i), within(1e-12));
      }
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aLearnerForTestingAdaptsToTheSameWeights() {
    try (Maml maml = Examples.exact(network, Adaptation.of(0.3));
        Learner training = maml.clone();
        Learner testing = maml.cloneForTesting()) {
      for (int step = 0; step < 2; step++) {
        Examples.adapt(training, task);
        Examples.adapt(testing, task);
      }

      assertThat(flat(testing.parameters().toPlain()))
          .containsExactly(flat(training.parameters().toPlain()), within(1e-12));
    }
  }

  @Test
  void gradientsFlowThroughAnInputTensor() {
    // The network applied twice to ones gives (a², b²).
    try (Maml maml =
            Examples.exact(new Product(new double[] {3}, new double[] {-2}), Adaptation.of(0));
        Learner learner = maml.clone()) {
      NDArray twice = learner.forward(learner.forward(PlainArray.of(new float[] {1, 1}, 1, 2)));

      assertThat(flat(learner.metaGradient(twice.sum()).toPlain())).containsExactly(6, -4);
    }
  }
}
