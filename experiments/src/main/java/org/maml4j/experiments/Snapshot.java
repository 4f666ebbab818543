package org.maml4j.experiments;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the weights of one iteration did on unseen classes. */
public final class Snapshot {
  private final long iteration;
  private final @Nullable Score validation;
  private final @Nullable Score test;

  Snapshot(long iteration, @Nullable Score validation, @Nullable Score test) {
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
    return Optional.ofNullable(validation);
  }

  /** Returns the score on the test tasks, unless testing was off. */
  public Optional<Score> test() {
    return Optional.ofNullable(test);
  }

  @Override
  public String toString() {
    return "iteration " + iteration + test().map(score -> ": test " + score).orElse("");
  }
}
