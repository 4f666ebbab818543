package org.maml4j.experiments;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.store.History;
import org.maml4j.formats.internal.files.Json;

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
    history.log("Started with " + Json.line(config.toMap()));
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
  void ranked(long iteration, Score score, @Nullable Score unbeaten) {
    listener.validated(iteration, score, unbeaten == null);
    double top5 = 100 * score.figure("top5");
    history.log(
        iteration
            + " validation "
            + score
            + (Double.isNaN(top5) ? "" : String.format(Locale.ROOT, ", top-5 %.2f %%", top5))
            + (unbeaten == null ? ", best so far" : "; the best has " + unbeaten));
  }

  @Override
  public boolean shouldStop() {
    return listener.shouldStop();
  }

  /** Repeats earlier lines to the listener alone, because the log has them. */
  void replay(List<JsonNode> lines) {
    Score best = null;
    for (JsonNode line : lines) {
      long iteration = line.path("iteration").asLong();
      if (line.hasNonNull("train")) {
        Score score = new Score(line.path("train"));
        listener.logged(iteration, score, score.figure("step_ms"));
      }
      if (line.hasNonNull("validation")) {
        Score score = new Score(line.path("validation"));
        boolean improved = best == null || score.beats(best);
        best = improved ? score : best;
        listener.validated(iteration, score, improved);
      }
    }
  }
}
