package org.maml4j.experiments;

import java.nio.file.Path;
import org.maml4j.tasksets.Progress;

/** Hears how a run goes, on the thread that started it. Override only what you need. */
public interface Listener extends Progress {
  /**
   * Reports on downloading, decoding, "Training" (in iterations), "Validating" or "Testing" (in
   * tasks).
   */
  @Override
  default void update(String activity, long done, long total) {}

  @Override
  default void warn(String message) {}

  /**
   * Reports that all checks have passed and training begins.
   *
   * @param config resolved, with the data set and the inner loop that are really used
   */
  default void started(Path dir, Config config) {}

  /** Says, after {@link #started}, which inner loop and kernels the run takes, and why. */
  default void explained(String reason) {}

  /**
   * Reports that the run goes on from a checkpoint. What was {@link #logged} and {@link #validated}
   * between {@link #started} and this call is a replay of its history.
   */
  default void resumed(long iteration) {}

  /** Reports the training tasks, and the mean time of a step, since the last such report. */
  default void logged(long iteration, Score score, double stepMillis) {}

  /** Reports a validation, and whether it is the best so far. */
  default void validated(long iteration, Score score, boolean best) {}

  /**
   * Is asked between steps, and between the tasks of a validation or test. Once it says true, the
   * run is saved and ends in a {@link StoppedException}.
   */
  default boolean shouldStop() {
    return false;
  }
}
