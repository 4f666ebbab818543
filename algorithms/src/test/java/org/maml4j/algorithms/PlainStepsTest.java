package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Examples;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.optim.Sgd;

/** A run may take an algorithm's plain steps in its place, so the two must agree. */
class PlainStepsTest {
  private static final int STEPS = 3;
  private static final Adaptation GIVEN =
      Adaptation.of(Sgd.of(0.1).withMomentum(0.5)).except("first.bias");

  static Stream<Algorithm> claimants() {
    return Stream.<Algorithm>of(
            new ExactMaml(),
            new FirstOrderMaml(),
            new Anil(List.of("head.weight", "head.bias")),
            new MetaSgd(),
            new MetaCurvature(),
            new MamlPlusPlus(List.of(), STEPS, 0, 0),
            new ImplicitMaml(2, 2, 0),
            new Reptile(4),
            new ProtoNet(),
            new Pretrain(List.of(0, 1, 2), 4))
        .filter(algorithm -> algorithm.plainSteps(GIVEN).isPresent());
  }

  @ParameterizedTest
  @MethodSource("claimants")
  void itsOwnStepsGiveMamlsGradientUnderTheAdaptationThatItNames(Algorithm algorithm) {
    Algorithm maml =
        episode -> {
          Learner learner = episode.learner();
          for (int step = 0; step < STEPS; step++) {
            learner.adapt(episode.supportLoss(learner));
          }
          return episode.model(learner);
        };
    Adaptation claimed = algorithm.plainSteps(GIVEN).orElseThrow();
    for (Examples example : Examples.values()) {
      for (boolean inductive : new boolean[] {false, true}) {
        Network network = example.network();
        Task task = example.task(0);
        Bench own =
            Bench.of(algorithm, network, new InnerSettings(GIVEN, STEPS, inductive, 0.1), task);
        Bench plain =
            Bench.of(maml, network, new InnerSettings(claimed, STEPS, inductive, 0.1), task);
        Map<String, PlainArray> state = own.state(0);

        assertThat(flat(own.gradient(state)))
            .containsExactly(flat(plain.gradient(state)), within(1e-10));
      }
    }
  }
}
