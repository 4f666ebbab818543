package org.maml4j.internal.family;

import ai.djl.ndarray.NDArray;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.TaskModel;

/** ANIL (Raghu et al., 2020): the body is only meta-learned; the inner loop adapts the head. */
public record Anil() implements Algorithm {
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
}
