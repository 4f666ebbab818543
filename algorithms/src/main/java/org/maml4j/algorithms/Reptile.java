package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Reptile (Nichol, Achiam and Schulman, 2018): train on a task, then move the initial weights θ
 * towards the result φ. Training has no use for held-out queries, so its mini-batches are drawn
 * from all of a task's examples.
 *
 * @param reshuffles whether each pass over the examples has an order of its own
 */
public record Reptile(int batchSize, boolean reshuffles) implements Algorithm {
  private static final Hyperparameter<Integer> BATCH =
      Hyperparameter.of("inner-batch", 10, "Examples in each inner step of training.")
          .where("a whole number from 1 to 1000000000", n -> n >= 1 && n <= 1e9)
          .trainingOnly();

  private static final Hyperparameter<Boolean> RESHUFFLE =
      Hyperparameter.of(
              "reshuffle", false, "Shuffles a task's examples anew for each pass over them.")
          .trainingOnly();

  private static final Hyperparameter<Boolean> CARRY =
      Hyperparameter.of(
          "carry-state",
          false,
          "Keeps the inner optimizer's state, such as Adam's moments, from task to task.");

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("reptile", Reptile::of)
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER)
          .option(BATCH)
          .option(RESHUFFLE)
          .option(CARRY)
          .prefer("inner-momentum", 0.0)
          .prefer("fast-lr", 0.3, When.USUAL_RATES)
          .prefer("adaptation-steps", 5)
          .prefer("test-adaptation-steps", 10)
          .prefer("train-queries", 9, When.MORE_QUERIES)
          .prefer("meta-batch-size", 2)
          .prefer("optimizer", "sgd")
          .prefer("meta-lr", 0.2, When.WITH_SGD)
          .prefer("schedule", "linear");

  /** Keeps one order for each task. */
  public Reptile(int batchSize) {
    this(batchSize, false);
  }

  private static Algorithm of(MethodSpec.Request run) {
    if (run.steps() == 0) {
      throw new InputException(
          SPEC + " learns nothing without inner steps. Give --adaptation-steps 1 or more.");
    } else if (run.adapted().size() + run.network().frozen().size()
        < run.network().init(0).size()) {
      throw new InputException(
          SPEC
              + " learns only what adapts, so --adapt and --no-adapt would freeze the rest. Leave"
              + " them out, or lift a preset's with --no-adapt none.");
    }
    Reptile reptile = new Reptile(run.get(BATCH), run.get(RESHUFFLE));
    return run.get(CARRY) ? CarryingReptile.of(reptile, run) : reptile;
  }

  @Override
  public List<String> warnings(Setup setup) {
    return setup.steps() == 1
        ? List.of(
            SPEC + " with one inner step is plain training on all tasks. Raise --adaptation-steps.")
        : List.of();
  }

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    return adapt(episode, learner, learner::adapt);
  }

  /** Steps on the whole support set, where {@code descend} moves the learner down a loss. */
  static TaskModel adapt(Episode episode, Learner learner, Consumer<NDArray> descend) {
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      descend.accept(episode.supportLoss(learner));
    }
    return episode.model(learner);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Learner learner = episode.learner(episode.adaptation().firstOrder());
    return train(episode, learner, learner::adapt);
  }

  /** Steps on mini-batches of the whole task, and returns θ − φ. */
  Parameters train(TrainingEpisode episode, Learner learner, Consumer<NDArray> descend) {
    Task task = episode.task();
    PlainArray x = task.supportX().concat(task.queryX());
    PlainArray y = task.supportY().concat(task.queryY());
    int count = (int) x.shape().head();
    int size = Math.min(batchSize, count);
    List<Integer> order =
        new ArrayList<>(IntStream.of(episode.permutation(count)).boxed().toList());
    Random random = new Random(episode.seed());

    Parameters theta = learner.parameters();
    for (int step = 0; step < episode.steps(); step++) {
      int[] batch = new int[size];
      for (int i = 0; i < size; i++) {
        int place = (step * size + i) % count;
        if (place == 0 && reshuffles) {
          Collections.shuffle(order, random);
        }
        batch[i] = order.get(place);
      }
      NDArray outputs = learner.forward(x.rows(batch));
      descend.accept(episode.metaLoss(outputs, y.rows(batch)));
    }
    Parameters phi = learner.parameters();
    return theta.map((name, start) -> start.sub(phi.get(name)));
  }
}
