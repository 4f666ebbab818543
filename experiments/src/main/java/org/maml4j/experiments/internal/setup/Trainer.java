package org.maml4j.experiments.internal.setup;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.cluster.Clusters;
import org.maml4j.experiments.internal.cluster.Recipe;
import org.maml4j.experiments.internal.cluster.SplitTasks;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.outer.OuterLoop;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** A network, an algorithm and an outer loop, ready to take meta-steps. It touches no file. */
public final class Trainer implements AutoCloseable {
  /** Micro-batches for each worker between two reports of an evaluation. */
  private static final int ROUND = 8;

  private final Settings settings;
  private final LongFunction<Task> tasks;
  private final OuterLoop loop;
  private final List<String> warnings;
  private final Optional<String> code;

  private Trainer(Settings wished, LongFunction<Task> tasks, Algorithms.Subject subject) {
    Algorithms.Built built = Algorithms.build(wished, subject);
    this.settings = wished.with(InnerOptions.INNER_LOOP, built.innerLoop());
    this.warnings = subject.network().warnings();
    this.code = Plugins.fingerprint(wished);
    this.tasks = tasks;
    this.loop =
        new OuterLoop(
            built.algorithm(),
            Optimizers.build(settings),
            Computing.plan(settings),
            Computing.hardware(settings),
            settings.get(DataSets.SEED));
  }

  /** Trains on data that is open already. */
  public static Trainer on(DataSets.Opened data) {
    return on(data, data.settings());
  }

  /** Trains on open data, under other settings than it was opened with. */
  static Trainer on(DataSets.Opened data, Settings settings) {
    Tasksets tasksets = data.tasksets();
    Trainer trainer =
        new Trainer(settings, new SplitTasks(tasksets, Split.TRAIN), subject(tasksets, settings));
    try {
      if (Computing.onSpark(settings)) {
        Recipe recipe = Recipe.of(trainer.settings.toMap(), data);
        trainer.loop.delegate(
            local -> Clusters.require().executor(recipe, Computing.plan(settings), local));
      }
      return trainer;
    } catch (RuntimeException e) {
      trainer.close();
      throw e;
    }
  }

  /** Builds only the algorithm of a trainer on this data. */
  public static BatchAlgorithm algorithm(Tasksets data, Settings settings) {
    return Algorithms.build(settings, subject(data, settings)).algorithm();
  }

  private static Algorithms.Subject subject(Tasksets data, Settings settings) {
    Network network = Networks.build(settings, data.inputShape(), data.outputs());
    return new Algorithms.Subject(network, data.inputShape(), data.train().classes());
  }

  /** Trains on the config's data set, which no other stands in for. */
  public static Trainer open(Config config) {
    try (DataSets.Opened data = DataSets.open(config.resolved(), Progress.SILENT)) {
      return on(data);
    }
  }

  /**
   * Trains on the caller's tasks, of as many ways as the config says. No data set is opened, and
   * threads do the work.
   *
   * @param input the shape of one example; an image's shape decides the default model
   */
  public static Trainer open(Config config, LongFunction<Task> tasks, Shape input) {
    Settings settings =
        Options.resolve(
            input.dimension() == 3
                ? config
                    .with(DataSets.CHANNELS.name(), input.head())
                    .with(DataSets.IMAGE_SIZE.name(), input.tail())
                : config);
    Network network = Networks.build(settings, input, settings.find(DataSets.WAYS).orElse(1));
    return new Trainer(settings, tasks, new Algorithms.Subject(network, input, List.of()));
  }

  /** Returns the settings, with the inner loop that was chosen in place of {@code auto}. */
  public Settings settings() {
    return settings;
  }

  /** Returns the hash of the plugins' code that it runs, whatever has become of their jars. */
  public Optional<String> code() {
    return code;
  }

  /** Returns what the user should know about the network. */
  List<String> warnings() {
    return warnings;
  }

  /** Replaces the state, less what only training needs and so may be for other classes. */
  public void loadForTesting(Map<String, PlainArray> state) {
    loop.loadWeights(OwnState.forTesting(state, loop.weights()));
  }

  /** Returns the outer loop, which holds the weights and the optimizer's state. */
  public OuterLoop loop() {
    return loop;
  }

  /**
   * Draws a meta-batch and takes one meta-step on it.
   *
   * @param iteration how many steps came before
   */
  public OuterLoop.Step step(long iteration) {
    int size = settings.get(Course.META_BATCH_SIZE);
    return loop.step(iteration, tasks, size, rate(iteration), Optimizers.clipping(settings));
  }

  /** Returns the outer rate of the step that follows this many others. */
  public double rate(long iteration) {
    return Optimizers.rate(settings, iteration);
  }

  /**
   * Tests on the tasks {@code 0 … count − 1}, handing over each task's outcomes in order and
   * keeping none.
   *
   * @param everyStep whether the final outcome is preceded by those after 0, 1, … inner steps
   */
  public void evaluate(
      LongFunction<Task> unseen, int count, boolean everyStep, Consumer<List<Outcome>> sink) {
    // Whole micro-batches, so that they are cut the same way for any number of workers.
    long round = ROUND * loop.capacity();
    for (long done = 0; done < count; done += round) {
      loop.evaluate(unseen, done, (int) Math.min(round, count - done), everyStep).forEach(sink);
    }
  }

  @Override
  public void close() {
    loop.close();
  }
}
