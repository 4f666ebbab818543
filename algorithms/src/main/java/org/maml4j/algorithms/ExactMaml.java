package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import java.util.Optional;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/** MAML (Finn, Abbeel and Levine, 2017): initial weights from which a few steps learn a task. */
public record ExactMaml() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("maml", run -> new ExactMaml())
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER, Trait.PLAIN_STEPS);

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      try (NDArray loss = episode.supportLoss(learner)) {
        learner.adapt(loss);
      }
    }
    return episode.model(learner);
  }

  @Override
  public Optional<Adaptation> plainSteps(Adaptation adaptation) {
    return Optional.of(adaptation);
  }
}
