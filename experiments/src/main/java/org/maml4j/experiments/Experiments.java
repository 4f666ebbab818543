package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.Map;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.episodes.Episodes;
import org.maml4j.experiments.internal.setup.DataSets;
import org.maml4j.experiments.internal.setup.Networks;
import org.maml4j.experiments.internal.setup.Options;
import org.maml4j.experiments.internal.setup.Trainer;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.Safetensors;
import org.maml4j.experiments.internal.store.StateDict;
import org.maml4j.tasksets.Split;

/**
 * The commands of {@code maml.jar}, as calls. Each throws {@link InputException} for a request that
 * cannot work, before it trains or writes anything.
 *
 * <pre>{@code
 * Result result = Experiments.train(Config.defaults().with("shots", 1).with("iterations", 500));
 * double accuracy = result.last().test().orElseThrow().accuracy();
 * }</pre>
 */
public final class Experiments {
  /** A warning, such as that glyphs stand in for Omniglot, must not go unheard. */
  private static final Listener WARNINGS =
      new Listener() {
        @Override
        public void warn(String message) {
          System.err.println("Warning: " + message);
        }
      };

  private Experiments() {}

  /** Trains as {@link #train(Config, Listener)} does, and prints only warnings. */
  public static Result train(Config config) {
    return train(config, WARNINGS);
  }

  /**
   * Meta-trains in the run's folder, then tests the last weights and those that validated best.
   *
   * @throws org.maml4j.DivergedException if the loss or the meta-gradient stops being finite
   */
  public static Result train(Config config, Listener listener) {
    try (DataSets.Opened data = DataSets.open(config, listener);
        Trainer trainer = Trainer.on(data)) {
      return new Training(trainer, data.tasksets(), listener).run(config);
    }
  }

  /** Writes tasks as the method with a listener does, and prints only warnings. */
  public static String episodes(Config config, Split split, int count, Path out) {
    return episodes(config, split, count, out, WARNINGS);
  }

  /**
   * Writes the tasks {@code 0 … count − 1} of a split, exactly as the network gets them.
   *
   * @param out a {@code .safetensors} file, or a {@code .png} sheet
   * @return the name of the data set that was used
   */
  public static String episodes(
      Config config, Split split, int count, Path out, Listener listener) {
    try (DataSets.Opened data = DataSets.open(config, listener)) {
      Episodes.write(data.tasksets().split(split), count, out);
      return data.tasksets().name();
    }
  }

  /** Returns a run's folder, given that folder or the start of its signature. */
  public static Path findRun(Path runsDir, String run) {
    return RunFolder.find(runsDir, run).dir();
  }

  /**
   * Writes a run's weights as safetensors, with every key of learn2learn's {@code state_dict}.
   *
   * @param checkpoint {@code last}, {@code best} or a checkpoint's path
   * @return the iteration that the weights are of
   */
  public static long export(Path runDir, String checkpoint, Path out) {
    Path file = new RunFolder(runDir).locate(checkpoint);
    Checkpoint saved = Checkpoint.of(file, Safetensors.read(file));
    if (Checkpoint.isAt(out)) {
      throw new InputException(
          out + " is a checkpoint, and an export would replace it. Choose another --out.");
    }
    StateDict stateDict = Networks.stateDict(Options.resolve(Config.of(saved.options())));
    Map<String, String> metadata =
        Map.of(
            "format",
            "pt",
            "run",
            saved.signature(),
            "iteration",
            String.valueOf(saved.iteration()));
    Disk.writeOutput(
        out, new Safetensors(stateDict.fromWeights(saved.weights()), metadata)::writeTo);
    return saved.iteration();
  }
}
