package org.maml4j.experiments.internal.analysis;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.setup.Course;
import org.maml4j.experiments.internal.setup.DataSets;
import org.maml4j.experiments.internal.setup.Run;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Progress;

/**
 * A grid of runs that have all been checked. Its only state is in the runs' own folders, so the
 * same sweep resumes, and whoever trains the trials, the ranking is read the same way.
 */
public final class Sweep {
  private final List<Trial> trials;
  private final List<String> axes;

  /** One combination: all that is needed to train it, and the folder that it will have. */
  private record Trial(String label, Config config, Path dir) {}

  private Sweep(List<Trial> trials, List<String> axes) {
    this.trials = trials;
    this.axes = axes;
  }

  /** Checks every combination, down to its data and network, and writes nothing. */
  public static Sweep plan(Config base, Map<String, ? extends List<?>> grid, Listener listener) {
    List<Map<String, Object>> points = Grid.combinations(grid);
    Map<Path, Trial> bySignature = new LinkedHashMap<>();
    Progress progress = warningOnce(listener);
    for (Map<String, Object> point : points) {
      listener.update("Checking the grid", bySignature.size(), points.size());
      Trial trial = check(base, point, progress);
      Trial twin = bySignature.put(trial.dir().getFileName(), trial);
      if (twin != null) {
        throw new InputException(
            "%s and %s would be the same run. Sweep only options that change what is learned; use eval for those of testing."
                .formatted(twin.label(), trial.label()));
      }
    }
    return new Sweep(List.copyOf(bySignature.values()), List.copyOf(grid.keySet()));
  }

  private static Trial check(Config base, Map<String, Object> point, Progress progress) {
    String label = Columns.label(point, point.keySet());
    try {
      Config config = Grid.apply(base, point);
      try (DataSets.Opened data = DataSets.open(config, progress);
          Run run = Run.open(config, data, repeatedOnTraining -> {})) {
        if (!run.fresh()) {
          requireNotPast(run.folder(), Course.of(data.settings()).iterations());
        }
        // Naming the data set keeps another from standing in halfway through.
        return new Trial(label, config.with("dataset", data.name()), run.folder().dir());
      }
    } catch (InputException e) {
      throw new InputException(
          "With %s: %s Nothing was trained.".formatted(label, e.getMessage()), e);
    }
  }

  /** A run that has trained longer than the others would have an unfair place in the ranking. */
  private static void requireNotPast(RunFolder folder, int iterations) {
    long trained =
        folder
            .checkpoints()
            .newest(reportedOnResuming -> {})
            .map(newest -> newest.checkpoint().iteration())
            .orElse(0L);
    if (trained > iterations) {
      throw new InputException(
          "The run %s has trained for %s iterations already. Ask for that many, or give a --tag."
              .formatted(folder.dir(), trained));
    }
  }

  private static Progress warningOnce(Listener listener) {
    Set<String> said = new HashSet<>();
    return new Listener() {
      @Override
      public void update(String activity, long done, long total) {
        listener.update(activity, done, total);
      }

      @Override
      public void warn(String message) {
        if (said.add(message)) {
          listener.warn(message);
        }
      }
    };
  }

  /** Trains or resumes the runs here, one after another. */
  public Ranking train(Listener listener) {
    for (int i = 0; i < trials.size(); i++) {
      Trial trial = trials.get(i);
      listener.update("Run %s of %s: %s".formatted(i + 1, trials.size(), trial.label()), 0, 1);
      try {
        Experiments.train(trial.config(), listener);
      } catch (DivergedException e) {
        listener.warn(
            "%s diverged, and the sweep goes on. %s".formatted(trial.label(), e.getMessage()));
      }
    }
    return new Ranking(trials.stream().map(Trial::dir).toList(), axes);
  }
}
