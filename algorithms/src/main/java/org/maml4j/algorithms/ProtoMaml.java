package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.core.Linear;
import java.util.List;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Proto-MAML (Triantafillou et al., 2020): MAML whose head starts each task as ProtoNet's, with the
 * weights 2c and the bias −‖c‖² for a class mean c. The meta-gradient flows through that start.
 */
public record ProtoMaml() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("proto-maml", run -> new ProtoMaml())
          .with(Trait.HEADLESS, Trait.INNER_STEPS, Trait.INNER_OPTIMIZER)
          .prefer("fast-lr", 0.01)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  private static final String WEIGHT = "head/weight";
  private static final String BIAS = "head/bias";

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray means = episode.classMeans(episode.features(episode.supportX())); // [way, feature]
    Parameters head =
        Parameters.of(
            List.of(WEIGHT, BIAS), List.of(means.mul(2), means.square().sum(new int[] {1}).neg()));
    Network network =
        episode
            .network()
            .withHead((own, z) -> Linear.linear(z, own.get(WEIGHT), own.get(BIAS)).head());
    Learner learner = episode.learner().with(network, head, episode.adaptation());
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(episode.supportLoss(learner));
    }
    return episode.model(learner);
  }
}
