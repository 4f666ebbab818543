package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Examples;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

class FiniteDifferenceTest {
  private static final double AGREES = 1e-6;
  private static final double DIFFERS = 1e-3;
  private static final int STEPS = 3;
  private static final double RATE = 0.1;

  enum SecondOrder {
    EXACT_MAML(network -> new ExactMaml(), Sgd.of(RATE)),
    ANIL(network -> new Anil(List.of("head.weight", "head.bias")), Sgd.of(RATE)),
    META_SGD(network -> new MetaSgd(), Sgd.of(RATE)),
    META_CURVATURE(network -> new MetaCurvature(), Sgd.of(RATE)),
    MAML_PLUS_PLUS(network -> new MamlPlusPlus(network.norms(), STEPS, 0, 0), Sgd.of(RATE)),
    MOMENTUM(network -> new ExactMaml(), Sgd.of(RATE).withMomentum(0.9)),
    ADAM(network -> new ExactMaml(), Adam.of(0.02).withEpsilon(0.01));

    private final Function<Network, Algorithm> algorithm;
    private final Optimizer optimizer;

    SecondOrder(Function<Network, Algorithm> algorithm, Optimizer optimizer) {
      this.algorithm = algorithm;
      this.optimizer = optimizer;
    }

    double error(Examples example, long seed, boolean inductive, boolean secondOrder) {
      Network network = ((Sequence) example.network()).withDropout(seed % 2 == 0 ? 0 : 0.2);
      Adaptation exact = Adaptation.of(optimizer);
      InnerSettings inner =
          new InnerSettings(secondOrder ? exact : exact.firstOrder(), STEPS, inductive, 0.1);
      Bench bench = Bench.of(algorithm.apply(network), network, inner, example.task(seed));
      return bench.error(seed, bench::trainingLoss);
    }
  }

  @Property(tries = 56, seed = "1", shrinking = ShrinkingMode.OFF)
  void secondOrderMethodsAgree(
      @ForAll SecondOrder method,
      @ForAll Examples example,
      @ForAll boolean inductive,
      @ForAll @IntRange(max = 1) int seed) {
    assertThat(method.error(example, seed, inductive, true)).isLessThan(AGREES);
  }

  @Property(seed = "1")
  void theyWouldNotWithoutTheSecondOrderTerm(@ForAll SecondOrder method, @ForAll Examples example) {
    assertThat(method.error(example, 0, false, false)).isGreaterThan(DIFFERS);
  }

  @Property(seed = "1")
  void theBaselinesAgree(@ForAll Examples example, @ForAll boolean prototypes) {
    Shape input = ((Sequence) example.network()).input();
    Body body = Body.of(example.network(), input);
    Algorithm algorithm =
        prototypes ? new ProtoNet() : new Pretrain(List.of(2, 3, 5, 8), body.features());
    Bench bench =
        Bench.of(
            algorithm,
            body,
            new InnerSettings(Adaptation.of(0), 0, false, 0),
            example.task(0).withClasses(List.of(8, 2, 5)));

    assertThat(body.dropped()).containsExactly("head.weight", "head.bias");
    assertThat(bench.error(0, bench::trainingLoss)).isLessThan(AGREES);
  }

  @Example
  void aModelThatWouldLetQueriesSeeEachOtherIsRefusedInInductiveMode() {
    Algorithm careless = episode -> episode.learner()::forward;
    InnerSettings inductive = new InnerSettings(Adaptation.of(RATE), 0, true, 0);
    Bench bench = Bench.of(careless, Examples.DENSE.network(), inductive, Examples.DENSE.task(0));

    assertThatThrownBy(() -> bench.tested(bench.state(0)))
        .hasMessageContaining("episode.model(learner)");
  }

  @Example
  void mamlPlusPlusAnnealsItsLossesAndItsOrder() {
    Network network = Examples.DENSE.network();
    Bench bench =
        Bench.of(
            new MamlPlusPlus(network.norms(), STEPS, 100, 20),
            network,
            new InnerSettings(Adaptation.of(RATE), STEPS, false, 0),
            Examples.DENSE.task(0));

    assertThat(bench.at(19).error(0, s -> weighted(bench, s, 0.27, 0.27, 0.46)))
        .isGreaterThan(DIFFERS);
    assertThat(bench.at(25).error(0, s -> weighted(bench, s, 0.25, 0.25, 0.5))).isLessThan(AGREES);
    assertThat(bench.at(99).error(0, s -> weighted(bench, s, 0.01, 0.01, 0.98))).isLessThan(AGREES);
    assertThat(bench.at(100).error(0, s -> weighted(bench, s, 0, 0, 1))).isLessThan(AGREES);
  }

  private static double weighted(Bench bench, Map<String, PlainArray> state, double... weights) {
    List<Outcome> byStep = bench.tested(state);
    double sum = 0;
    for (int step = 1; step <= STEPS; step++) {
      sum += weights[step - 1] * byStep.get(step).loss();
    }
    return sum;
  }
}
