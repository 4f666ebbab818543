package org.maml4j.algorithms;

import java.util.HashMap;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/** Meta-SGD (Li et al., 2017): MAML with a learned inner rate for each element of each weight. */
public record MetaSgd() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("meta-sgd", run -> new MetaSgd())
          .with(Trait.INNER_STEPS, Trait.LEARNED_RATES)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    double rate = setup.adaptation().optimizer().rate();
    Map<String, PlainArray> rates = new HashMap<>();
    setup
        .adapted()
        .forEach((name, w) -> rates.put("rate/" + name, PlainArray.filled(rate, w.shape())));
    return rates;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(
          episode.supportLoss(learner),
          (name, weight, gradient) -> weight.sub(gradient.mul(episode.state("rate/" + name))));
    }
    return episode.model(learner);
  }
}
