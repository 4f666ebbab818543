package org.maml4j.experiments.internal.analysis;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.cluster.RemoteRun;
import org.maml4j.experiments.internal.cluster.SweepCluster;
import org.maml4j.experiments.internal.options.ConfigFile;
import org.maml4j.experiments.internal.options.SweepFile;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.RecordedOptions;
import org.maml4j.experiments.internal.resolve.RunOptions;
import org.maml4j.experiments.internal.run.Clusters;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.Resumption;
import org.maml4j.experiments.internal.run.Run;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;
import org.maml4j.tasksets.Progress;

/**
 * A grid of runs that have all been checked. Its only state is in the runs' own folders, so the
 * same sweep resumes, and whoever trains the trials, the ranking is read the same way.
 */
public final class Sweep {
  private static final String BACKEND = "backend";

  private final List<Trial> trials;
  private final List<String> axes;
  private final @Nullable SweepCluster cluster;

  /** One combination: all that is needed to train it, here or elsewhere, and its folder. */
  private record Trial(String label, Config config, ReplicaSpec replica, Path dir, boolean fresh) {}

  private Sweep(List<Trial> trials, List<String> axes, @Nullable SweepCluster cluster) {
    this.trials = trials;
    this.axes = axes;
    this.cluster = cluster;
  }

  /** Checks every combination, down to its data and network, and writes nothing. */
  public static Sweep plan(Config base, Map<String, ? extends List<?>> grid, Listener listener) {
    return plan(SweepFile.EMPTY.with(base, grid), listener);
  }

  /** Reads a config that may have a grid and methods. */
  public static SweepFile read(Path file) {
    return new ConfigFile(Options::named, new RecordedOptions()).readSweep(file);
  }

  /** Checks every run of a comparison, and writes nothing. */
  public static Sweep plan(SweepFile file, Listener listener) {
    Config base = file.options();
    List<Map.Entry<Grid.Combination, Config>> points =
        file.methods().isEmpty()
            ? Grid.combinations(file.grid()).stream()
                .map(values -> Map.entry(new Grid.Combination(Config.defaults(), values), base))
                .toList()
            : SharedOptions.apply(file, listener::warn);
    SweepCluster cluster =
        "spark".equals(base.toMap().get(BACKEND)) ? Clusters.require(SweepCluster.class) : null;
    Map<Path, Trial> bySignature = new LinkedHashMap<>();
    Progress progress = warningOnce(listener);
    for (Map.Entry<Grid.Combination, Config> point : points) {
      listener.update("Checking the grid", bySignature.size(), points.size());
      Trial trial = check(point.getValue(), point.getKey(), progress);
      Trial twin = bySignature.put(trial.dir().getFileName(), trial);
      if (twin != null) {
        throw new InputException(
            "%s and %s would be the same run. Sweep only options that change what is learned; use eval for those of testing."
                .formatted(twin.label(), trial.label()));
      }
    }
    List<String> axes =
        points.stream()
            .flatMap(point -> point.getKey().shown().keySet().stream())
            .distinct()
            .toList();
    return new Sweep(List.copyOf(bySignature.values()), axes, cluster);
  }

  private static Trial check(Config base, Grid.Combination point, Progress progress) {
    String label = Columns.label(point.shown(), point.shown().keySet());
    try {
      Config config = Grid.apply(base, point.values()).without(BACKEND);
      boolean here = !"spark".equals(base.toMap().get(BACKEND));
      try (OpenData data = OpenData.of(config, progress);
          Run run = Run.open(config, data, here, repeatedOnTraining -> {})) {
        if (!run.fresh()) {
          requireNotPast(run.folder(), data.spec().periods().iterations());
        }
        // Naming the data set keeps another from standing in halfway through.
        Config named = config.with("dataset", data.name());
        Config resuming =
            named
                .without(RunOptions.FRESH.name())
                .with(RunOptions.RUNS_DIR.name(), data.spec().places().runsDir());
        return new Trial(
            label, named, ReplicaSpec.of(resuming.toMap(), data), run.folder().dir(), run.fresh());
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

  /** Trains or resumes the runs: here one after another, or side by side on a cluster. */
  public Ranking train(Listener listener) {
    if (cluster == null) {
      trainHere(listener);
    } else {
      trainOn(cluster, listener);
    }
    return new Ranking(trials.stream().map(Trial::dir).toList(), axes);
  }

  private void trainHere(Listener listener) {
    for (int i = 0; i < trials.size(); i++) {
      Trial trial = trials.get(i);
      listener.update("Run %s of %s: %s".formatted(i + 1, trials.size(), trial.label()), 0, 1);
      try {
        Resumption.train(trial.config(), listener, Map.of());
      } catch (DivergedException e) {
        listener.warn(RemoteRun.diverged(trial.label(), e));
      }
    }
  }

  private void trainOn(SweepCluster executors, Listener listener) {
    // Not on the executors, where a task that is tried again must resume.
    trials.stream().filter(Trial::fresh).forEach(trial -> moveAside(trial, listener));
    Path witness =
        trials.get(0).dir().toAbsolutePath().resolveSibling(".sweep-" + UUID.randomUUID());
    Disk.keepText(witness, "");
    witness.toFile().deleteOnExit();
    try {
      executors.train(trials.stream().map(trial -> remote(trial, witness)).toList(), listener);
    } finally {
      witness.toFile().delete();
    }
  }

  private static RemoteRun remote(Trial trial, Path witness) {
    return new RemoteRun(
        trial.label(),
        trial.replica(),
        trial.dir().toAbsolutePath().toString(),
        witness.toString());
  }

  @SuppressWarnings("try") // The lock is only held.
  private static void moveAside(Trial trial, Listener listener) {
    try (RunLock lock = RunLock.acquire(trial.dir(), listener::warn)) {
      new RunFolder(trial.dir())
          .moveAside()
          .ifPresent(
              old ->
                  listener.warn(
                      "%s starts again. What it held is now in %s.".formatted(trial.label(), old)));
    }
  }
}
