package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.QueryPass;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;

/** An episode whose graph starts at the state, and which notes the statistics of its passes. */
final class GraphEpisode extends BaseEpisode implements TrainingEpisode {
  private final Task task;
  private final long iteration;
  private final long seed;
  private final Parameters learned;
  private final Parameters state;
  private final RunningStatistics.Recording recording;
  private int contexts;
  private @Nullable QueryPass logged;

  GraphEpisode(
      EpisodeSetup stage,
      Parameters state,
      List<String> learned,
      Task task,
      long iteration,
      long seed) {
    super(stage, state, task.supportX(), task.supportY());
    this.task = task;
    this.iteration = iteration;
    this.seed = seed;
    this.learned =
        Parameters.of(learned, Autograd.leaves(manager, state.select(learned).tensors()));
    this.state =
        Parameters.of(state.names(), Tensors.share(manager, state.tensors())).with(this.learned);
    this.recording = stage.statistics().new Recording(manager);
  }

  @Override
  Parameters state() {
    return state;
  }

  @Override
  Context nextContext() {
    return Context.training(
            stage.plain() ? seed : Seeds.generator(seed, "episode", contexts++).nextLong())
        .inIteration(iteration);
  }

  /**
   * Under plain steps the queries are the one learner's next pass, however often a step is taken.
   */
  @Override
  Context passContext(int step) {
    return stage.plain()
        ? Context.training(Seeds.ofPass(seed, step, 0)).inIteration(iteration).afterSteps(step)
        : super.passContext(step);
  }

  @Override
  NormRule noting(NormRule rule) {
    return stage.statistics().layers().isEmpty() ? rule : rule.observed(recording);
  }

  @Override
  Parameters forQueries(NDManager owner, Parameters weights) {
    return Parameters.of(weights.names(), Tensors.share(owner, weights.tensors()));
  }

  @Override
  public void report(TaskModel model) {}

  @Override
  public Task task() {
    return task;
  }

  @Override
  public long iteration() {
    return iteration;
  }

  @Override
  public long seed() {
    return seed;
  }

  @Override
  public NDArray metaLoss(NDArray outputs, PlainArray targets) {
    NDArray loss = Targets.loss(outputs, targets, stage.inner().labelSmoothing());
    if (logged != null) {
      logged.values().close();
    }
    logged = QueryPass.of(manager, loss, outputs, targets);
    return loss;
  }

  @Override
  public NDArray queryLoss(TaskModel model) {
    return metaLoss(answer(model, task.queryX()), task.queryY());
  }

  @Override
  public Parameters metaGradient(NDArray loss) {
    return Parameters.of(learned.names(), Tape.outer(manager, loss, learned.tensors()).values());
  }

  /** Hands over the last pass whose loss was asked for. */
  QueryPass logged(NDManager owner) {
    if (logged == null) {
      throw new InputException(
          "The algorithm's metaGradient gave no loss to log. Call queryLoss or metaLoss in it.");
    }
    logged.values().attach(owner);
    return logged;
  }

  /** Returns a term of each sum: the gradient where something is learned, else what was seen. */
  NDList terms(Parameters gradient, List<String> names) {
    for (String name : gradient.names()) {
      if (!state.get(name).getShape().equals(gradient.get(name).getShape())) {
        throw new InputException(
            "The algorithm's meta-gradient of %s has the shape %s instead of %s."
                .formatted(name, gradient.get(name).getShape(), state.get(name).getShape()));
      }
    }
    Parameters seen = state.with(recording.means());
    List<NDArray> terms =
        names.stream()
            .map(
                name ->
                    !learned.names().contains(name)
                        ? seen.get(name)
                        : gradient.names().contains(name)
                            ? gradient.get(name)
                            : state.get(name).zerosLike())
            .toList();
    return Tensors.cast(
        manager, Autograd.constants(manager, terms), learned.tensors().get(0).getDataType());
  }
}
