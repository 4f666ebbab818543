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
import org.maml4j.spec.When;

/** First-order MAML (Finn, Abbeel and Levine, 2017): each inner gradient counts as a constant. */
public record FirstOrderMaml() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("fomaml", run -> new FirstOrderMaml())
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER, Trait.PLAIN_STEPS)
          .prefer("adaptation-steps", 3, When.ON_IMAGES)
          .prefer("fast-lr", 0.1, When.USUAL_RATES)
          .prefer("meta-lr", 0.0005, When.USUAL_RATES)
          .prefer("meta-batch-size", 4, When.ON_IMAGES);

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner(episode.adaptation().firstOrder());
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
    return Optional.of(adaptation.firstOrder());
  }
}
