package org.maml4j.internal.episodes;

import java.util.List;
import org.maml4j.Algorithm;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.fused.FusedLoop;
import org.maml4j.internal.layers.PassEngine;

/** MAML's plain steps by one of the ways that a run can take them. */
public interface InnerLoop {
  Algorithm MAML =
      episode -> {
        Learner learner = episode.learner();
        for (int step = 0; step < episode.steps(); step++) {
          episode.report(episode.model(learner));
          learner.adapt(episode.supportLoss(learner));
        }
        return episode.model(learner);
      };

  BatchAlgorithm under(InnerSettings settings);

  static InnerLoop autograd(Network network) {
    return settings -> episodes(network, settings);
  }

  static InnerLoop tape(Network network, PassEngine engine) {
    return settings -> episodes(network, settings).on(engine);
  }

  static InnerLoop fused(Network network) {
    return settings ->
        new FusedSteps(episodes(network, settings), FusedLoop.of(network), settings, settings);
  }

  private static TaskByTask episodes(Network network, InnerSettings settings) {
    return new TaskByTask(MAML, network, settings, settings, RunningStatistics.NONE, false)
        .ofPlainSteps();
  }

  default Update metaGradient(Parameters start, MicroBatch batch, InnerSettings settings) {
    return under(settings).step(start, batch);
  }

  default List<List<Outcome>> evaluate(
      Parameters start, MicroBatch batch, InnerSettings settings, boolean everyStep) {
    return under(settings).evaluate(start, batch, everyStep);
  }
}
