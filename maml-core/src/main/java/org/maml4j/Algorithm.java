package org.maml4j;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A meta-learning method, written for one task. It keeps nothing between calls and is called from
 * many threads; workers, Spark, checkpoints, testing and prediction are built around it.
 *
 * <p>This is MAML:
 *
 * <pre>{@code
 * Algorithm maml = episode -> {
 *   Learner learner = episode.learner();
 *   for (int step = 0; step < episode.steps(); step++) {
 *     learner.adapt(episode.supportLoss(learner));
 *   }
 *   return episode.model(learner);
 * };
 * }</pre>
 */
@FunctionalInterface
public interface Algorithm {
  /** What a run is about to train with. */
  interface Setup {
    /** Returns the initial values of the parameters that the inner loop adapts. */
    Map<String, PlainArray> adapted();

    /** Returns the run's network. */
    Network network();

    /** Returns the inner steps of training. */
    int steps();

    /** Returns the inner optimizer of training, with its rate. */
    Adaptation adaptation();

    /** Returns the run's seed. */
    long seed();
  }

  /**
   * Returns what is meta-learned besides the network's weights: nothing by default. Each name needs
   * a slash, as in {@code rate/classifier.bias}, which sets it apart in stored files. What is named
   * {@code training/…} is not restored for testing, so {@link #adapt} must not read it. What is
   * named {@code carried/…} is an optimizer's state, which {@code --init} takes whole or not at
   * all.
   */
  default Map<String, PlainArray> init(Setup setup) {
    return Map.of();
  }

  /** Returns what a run should tell its user, such as that its options turn a part of this off. */
  default List<String> warnings(Setup setup) {
    return List.of();
  }

  /** Learns from the support set, in training, testing and prediction alike. */
  TaskModel adapt(Episode episode);

  /**
   * Returns the direction that the outer optimizer descends, by name; absent names count as zero.
   * By default it is the gradient of the query loss, through {@link #adapt}.
   */
  default Parameters metaGradient(TrainingEpisode episode) {
    return episode.metaGradient(episode.queryLoss(adapt(episode)));
  }

  /**
   * Says that this algorithm is nothing but the MAML above, under the returned form of the
   * episode's adaptation. A run may then take those steps itself, many tasks at a time, and call no
   * other method. By default it says no.
   */
  default Optional<Adaptation> plainSteps(Adaptation adaptation) {
    return Optional.empty();
  }
}
