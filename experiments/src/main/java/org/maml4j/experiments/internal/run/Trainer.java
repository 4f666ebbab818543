package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.outer.Computation;
import org.maml4j.internal.outer.OuterLoop;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.internal.sampling.DataSet;

/** A network, an algorithm and an outer loop, ready to take meta-steps. It touches no file. */
public final class Trainer implements AutoCloseable {
  /** The most micro-batches for each worker between two reports of an evaluation. */
  private static final int ROUND = 8;

  private static final long QUICK_NANOS = 1_000_000_000;

  private final RunSpec spec;
  private final Config config;
  private final LongFunction<Task> tasks;
  private final Computation computation;
  private final OuterLoop loop;
  private final InnerPath path;
  private final DataSet.Units units;
  private final Network network;
  private final Shape input;
  private final List<String> warnings;
  private @Nullable OpenData data;

  private Trainer(LongFunction<Task> tasks, MethodRequest request, DataSet.Units units) {
    this.units = units;
    RunMethod method = RunMethod.of(request);
    this.spec = request.run();
    this.config = spec.configOn(method.path().loop(), method.path().kernels());
    this.path = method.path();
    this.network = request.network();
    this.input = request.input();
    this.warnings = method.warnings();
    this.tasks = tasks;
    this.computation = method.computation();
    this.loop = new OuterLoop(method.computation(), spec.compute().plan(), spec.outer().seed());
  }

  /** Trains on open data, which may have been opened under other options. */
  static Trainer on(OpenData data, RunSpec spec) {
    Trainer trainer =
        new Trainer(
            data.tasks(), MethodRequest.of(spec, data), data.tasksets().description().units());
    trainer.data = data;
    try {
      if (spec.compute().onSpark()) {
        ReplicaSpec replica = ReplicaSpec.of(trainer.config.toMap(), data);
        trainer.loop.delegate(
            local ->
                Clusters.require(Cluster.class).executor(replica, spec.compute().plan(), local));
      }
      return trainer;
    } catch (RuntimeException e) {
      trainer.close();
      throw e;
    }
  }

  /** Trains on the config's data set, which no other stands in for. */
  public static Trainer open(Config config) {
    try (OpenData data = OpenData.of(config.resolved(), Progress.SILENT)) {
      return on(data, data.spec());
    }
  }

  /**
   * Trains on the caller's tasks, of as many ways as the config says. No data set is opened, and
   * threads do the work.
   *
   * @param input the shape of one example; an image's shape decides the default model
   */
  public static Trainer open(Config config, LongFunction<Task> tasks, Shape input) {
    RunSpec spec =
        RunSpec.of(
            input.dimension() == 3
                ? config
                    .with("channels", input.head())
                    .with("image-size", input.get(1) + "x" + input.get(2))
                : config);
    return new Trainer(
        tasks, MethodRequest.of(spec, input, spec.data().ways(), List.of()), DataSet.Units.PLAIN);
  }

  /** Returns a trainer of other options on the same data, which the caller closes. */
  Trainer under(Config other) {
    return on(Objects.requireNonNull(data), RunSpec.of(other));
  }

  /** Returns what it was built from. */
  public RunSpec spec() {
    return spec;
  }

  /**
   * Returns every option, with the inner loop and the kernels that were chosen in place of {@code
   * auto}.
   */
  public Config config() {
    return config;
  }

  /** Returns what the user should know about the network and the algorithm. */
  List<String> warnings() {
    return warnings;
  }

  Shape input() {
    return input;
  }

  /** Returns the network, as the method gets it. */
  Network network() {
    return network;
  }

  /** Replaces the state, less what only training needs and so may be for other classes. */
  public void loadForTesting(Map<String, PlainArray> state) {
    loop.loadWeights(OwnState.forTesting(state, loop.weights()));
  }

  /** Returns what its weights are computed with. */
  public Computation computation() {
    return computation;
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
    RunSpec.Outer outer = spec.outer();
    OuterLoop.Step step =
        loop.step(
            iteration,
            tasks,
            outer.batchSize(),
            outer.schedule().rate(iteration),
            outer.clipping());
    return new OuterLoop.Step(
        inOwnUnits(step.outcomes()), step.gradientNorm(), step.samplingNanos());
  }

  /** Undoes the scaling of real targets, in the outputs and the squared error too. */
  private List<Outcome> inOwnUnits(List<Outcome> outcomes) {
    return units.equals(DataSet.Units.PLAIN)
        ? outcomes
        : outcomes.stream()
            .map(
                each ->
                    new Outcome(
                        each.loss() * units.scale() * units.scale(),
                        inOwnUnits(each.outputs()),
                        inOwnUnits(each.targets())))
            .toList();
  }

  private PlainArray inOwnUnits(PlainArray scaled) {
    double[] values =
        Arrays.stream(scaled.toDoubles()).map(t -> units.offset() + units.scale() * t).toArray();
    return PlainArray.of(values, scaled.shape().getShape());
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
    long round = loop.capacity();
    long done = 0;
    while (done < count) {
      long start = System.nanoTime();
      loop.evaluate(unseen, done, (int) Math.min(round, count - done), everyStep)
          .forEach(steps -> sink.accept(inOwnUnits(steps)));
      done += round;
      // The sink may stop the evaluation, so slow tasks keep the rounds short.
      if (System.nanoTime() - start < QUICK_NANOS) {
        round = Math.min(2 * round, ROUND * loop.capacity());
      }
    }
  }

  @Override
  public void close() {
    loop.close();
  }

  /** Says which inner loop and kernels this takes, and why. */
  String explained() {
    return path.explained();
  }
}
