package org.maml4j.experiments.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.store.History;

/** Tells a listener how a run goes, and writes the same to {@code train.log}. */
record Journal(History history, Listener listener) implements Listener {
  @Override
  public void update(String activity, long done, long total) {
    listener.update(activity, done, total);
  }

  @Override
  public void warn(String message) {
    listener.warn(message);
    history.log("Warning: " + message);
  }

  @Override
  public void started(Path dir, Config config) {
    listener.started(dir, config);
    history.logStart(config.toMap());
  }

  @Override
  public void explained(String reason) {
    listener.explained(reason);
    history.log(reason);
  }

  @Override
  public void resumed(long iteration) {
    listener.resumed(iteration);
    history.log("Resumed at iteration " + iteration);
  }

  @Override
  public void logged(long iteration, Score score, double stepMillis) {
    listener.logged(iteration, score, stepMillis);
    history.log(iteration + " train " + score);
  }

  /** Reports a validation, and the earlier one that is still the best, if any. */
  void ranked(long iteration, Means score, @Nullable Means unbeaten) {
    listener.validated(iteration, score.score(), unbeaten == null);
    double top5 = 100 * score.figure("top5");
    history.log(
        iteration
            + " validation "
            + score.score()
            + (Double.isNaN(top5) ? "" : String.format(Locale.ROOT, ", top-5 %.2f %%", top5))
            + (unbeaten == null ? ", best so far" : "; the best has " + unbeaten.score()));
  }

  @Override
  public boolean shouldStop() {
    return listener.shouldStop();
  }

  static boolean isStopped(Listener listener) {
    return Thread.currentThread().isInterrupted() || listener.shouldStop();
  }

  /** Repeats earlier lines to the listener alone, because the log has them. */
  void replay(List<JsonNode> lines) {
    Means best = null;
    for (JsonNode line : lines) {
      long iteration = line.path("iteration").asLong();
      if (line.hasNonNull("train")) {
        Means score = new Means(line.path("train"));
        listener.logged(iteration, score.score(), score.figure("step_ms"));
      }
      if (line.hasNonNull("validation")) {
        Means score = new Means(line.path("validation"));
        boolean improved = best == null || score.beats(best);
        best = improved ? score : best;
        listener.validated(iteration, score.score(), improved);
      }
    }
  }
}
