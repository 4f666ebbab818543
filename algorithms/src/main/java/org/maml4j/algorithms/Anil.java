package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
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
 * ANIL (Raghu et al., 2020): the body is only meta-learned; the inner loop adapts the head.
 *
 * @param head those of the head's parameters that adapt
 */
public record Anil(List<String> head) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("anil", Anil::of)
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER)
          .prefer("adaptation-steps", 5, When.ON_IMAGES)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  private static Anil of(MethodSpec.Request run) {
    List<String> head = run.adapted().keySet().stream().filter(run.head()::contains).toList();
    if (head.isEmpty()) {
      throw new InputException(
          SPEC
              + " adapts only the network's head, but no parameter of a head adapts. Check --adapt"
              + " and --no-adapt, and that the network has a head().");
    }
    return new Anil(head);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray support = episode.features(episode.supportX()); // [example, feature]
    Learner learner = episode.learner(episode.adaptation().allowUnused());
    TaskModel model = queries -> learner.head(episode.features(queries));
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(model);
      learner.adapt(episode.loss(learner.head(support), episode.supportY()));
    }
    return model;
  }

  @Override
  public Optional<Adaptation> plainSteps(Adaptation adaptation) {
    return Optional.of(adaptation.only(head.toArray(String[]::new)));
  }
}
