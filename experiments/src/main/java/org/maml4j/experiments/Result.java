package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.run.Stopwatch;

/** What a finished run achieved, and where it is kept. */
public final class Result {
  private final String signature;
  private final Path dir;
  private final Config config;
  private final Snapshot last;
  private final @Nullable Snapshot best;
  private final long stepsTrained;
  private final double stepMillis;

  /**
   * Sums up a run.
   *
   * @hidden only runs make one
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
  public Result(
      String signature,
      Path dir,
      Config config,
      Snapshot last,
      @Nullable Snapshot best,
      Stopwatch steps) {
    this.signature = signature;
    this.dir = dir;
    this.config = config;
    this.last = last;
    this.best = best;
    this.stepsTrained = steps.laps();
    this.stepMillis = steps.meanMillis();
  }

  /** Returns the hash that names the run. */
  public String signature() {
    return signature;
  }

  /** Returns the run's folder. */
  public Path dir() {
    return dir;
  }

  /** Returns every option, with the data set and the inner loop that were really used. */
  public Config config() {
    return config;
  }

  /** Returns the scores of the last weights. */
  public Snapshot last() {
    return last;
  }

  /** Returns the scores of the weights that validated best, unless validation was off. */
  public Optional<Snapshot> best() {
    return Optional.ofNullable(best);
  }

  /** Returns the number of meta-steps that this call took. */
  public long stepsTrained() {
    return stepsTrained;
  }

  /** Returns their mean time, with sampling and warm-up; NaN if there were none. */
  public double stepMillis() {
    return stepMillis;
  }

  @Override
  public String toString() {
    return "Run " + signature() + " on " + config.toMap().get("dataset") + ", " + last;
  }
}
