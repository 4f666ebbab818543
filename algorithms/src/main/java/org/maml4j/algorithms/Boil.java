package org.maml4j.algorithms;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * BOIL (Oh et al., 2021): the head is only meta-learned; the inner loop adapts the body.
 *
 * @param body those of the body's parameters that adapt
 */
public record Boil(List<String> body) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("boil", Boil::of)
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER, Trait.PLAIN_STEPS)
          .prefer("fast-lr", 0.5, When.USUAL_RATES)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  private static Boil of(MethodSpec.Request run) {
    List<String> body = new ArrayList<>(run.adapted().keySet());
    body.removeAll(run.head());
    if (body.isEmpty()) {
      throw new InputException(
          SPEC
              + " adapts only the network's body, but no parameter of it adapts. Check --adapt,"
              + " --no-adapt and --freeze.");
    }
    return new Boil(body);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner(plainSteps(episode.adaptation()).orElseThrow());
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(episode.supportLoss(learner));
    }
    return episode.model(learner);
  }

  @Override
  public Optional<Adaptation> plainSteps(Adaptation adaptation) {
    return Optional.of(adaptation.only(body.toArray(String[]::new)));
  }
}
