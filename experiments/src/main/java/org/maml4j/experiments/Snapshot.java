package org.maml4j.experiments;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.scores.Means;

/** How the weights of one iteration did on unseen classes. */
public final class Snapshot {
  private final long iteration;
  private final @Nullable Means validation;
  private final @Nullable Means test;

  /**
   * Wraps the figures.
   *
   * @hidden only runs make one
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
  public Snapshot(long iteration, @Nullable Means validation, @Nullable Means test) {
    this.iteration = iteration;
    this.validation = validation;
    this.test = test;
  }

  /** Returns how many meta-steps led to these weights. */
  public long iteration() {
    return iteration;
  }

  /** Returns the score on the validation tasks, unless validation was off. */
  public Optional<Score> validation() {
    return Optional.ofNullable(validation).map(Score::new);
  }

  /** Returns the score on the test tasks, unless testing was off. */
  public Optional<Score> test() {
    return Optional.ofNullable(test).map(Score::new);
  }

  @Override
  public String toString() {
    return "iteration " + iteration + test().map(score -> ": test " + score).orElse("");
  }
}
