package org.maml4j.internal.family;

import java.util.HashMap;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.internal.Rows;

/** Meta-SGD (Li et al., 2017): MAML with a learned inner rate for each element of each weight. */
public record MetaSgd() implements Algorithm {
  @Override
  public Map<String, PlainArray> init(Setup setup) {
    double rate = setup.adaptation().optimizer().rate();
    Map<String, PlainArray> rates = new HashMap<>();
    setup.adapted().forEach((name, w) -> rates.put("rate/" + name, Rows.filled(rate, w.shape())));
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
