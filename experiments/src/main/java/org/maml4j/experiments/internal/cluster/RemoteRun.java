package org.maml4j.experiments.internal.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.Resumption;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;

/**
 * A whole run of a sweep, for another machine to train.
 *
 * @param dir the run's folder
 * @param witness a file that the driver put in the runs folder, to show that it is shared
 */
public record RemoteRun(String label, ReplicaSpec replica, String dir, String witness) {
  /**
   * Trains or resumes the run on this many cores. One that diverges is marked, and is no failure.
   *
   * @return the warnings
   */
  public List<String> train(int cores, BooleanSupplier stop) {
    if (!Files.exists(Path.of(witness))) {
      throw new InputException(
          "The runs folder %s is not the driver's. Give a --runs-dir that every machine has mounted at the same path."
              .formatted(Path.of(witness).getParent()));
    }
    replica.open().close();
    // An executor that Spark has given up on may hold the run for a while yet.
    while (RunLock.isHeld(Path.of(dir)) && !stop.getAsBoolean()) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
    }
    List<String> warnings = new ArrayList<>();
    RunFolder folder = new RunFolder(Path.of(dir));
    Config config =
        ComputeOptions.within(
            cores, replica.config(), folder.exists() ? folder.options() : Map.of());
    try {
      Resumption.train(
          config,
          new Listener() {
            @Override
            public void warn(String message) {
              warnings.add(label + ": " + message);
            }

            @Override
            public boolean shouldStop() {
              return stop.getAsBoolean();
            }
          },
          Map.of());
    } catch (DivergedException e) {
      warnings.add(diverged(label, e));
    }
    return warnings;
  }

  /** Returns the warning for a sweep's run that diverged, wherever it was trained. */
  public static String diverged(String label, DivergedException cause) {
    return "%s diverged, and the sweep goes on. %s".formatted(label, cause.getMessage());
  }
}
