package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Adaptation;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Autograd;

/**
 * The meta-gradient of plain steps that keeps only each step's weights, and goes back one step at a
 * time.
 */
final class Recomputation {
  private Recomputation() {}

  static Parameters metaGradient(GraphEpisode episode) {
    Adaptation adaptation = episode.adaptation();
    int last = episode.steps();
    List<Parameters> path = new ArrayList<>(List.of(episode.weights()));
    for (int step = 0; step < last; step++) {
      try (Learner learner = episode.learnerAt(path.get(step), step, adaptation.firstOrder())) {
        learner.adapt(episode.supportLoss(learner));
        path.add(constants(episode, learner.parameters()));
      }
    }
    Parameters v;
    try (Learner learner = episode.learnerAt(path.get(last), last, adaptation)) {
      NDArray outputs = episode.answer(episode.model(learner, last), episode.task().queryX());
      try (outputs;
          NDArray loss = episode.metaLoss(outputs, episode.task().queryY())) {
        v = constants(episode, learner.metaGradient(loss));
      }
    }
    for (int step = last - 1; step >= 0; step--) {
      try (Learner learner = episode.learnerAt(path.get(step), step, adaptation);
          NDList later = new NDList(v.tensors())) {
        learner.adapt(episode.supportLoss(learner));
        NDArray along = Autograd.dot(learner.parameters().select(v.names()).tensors(), later);
        v = constants(episode, learner.metaGradient(along));
      }
    }
    return v;
  }

  private static Parameters constants(GraphEpisode episode, Parameters tensors) {
    return Parameters.of(tensors.names(), Autograd.constants(episode.manager, tensors.tensors()));
  }
}
