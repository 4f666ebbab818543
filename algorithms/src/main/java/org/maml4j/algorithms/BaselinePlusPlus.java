package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.layers.Initializer;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Baseline++ (Chen et al., 2019): a classifier of all training classes whose logits are cosines,
 * times a learned length for each class. A task gets a new head of that kind on the frozen body.
 *
 * <p>The paper fits that head from a random start, in 100 epochs of small batches. Here it starts
 * at the class means, and takes the run's test steps on the whole support set.
 *
 * @param classes the training classes, as rising indices into the data set
 */
public record BaselinePlusPlus(List<Integer> classes, long features) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("baseline++", run -> new BaselinePlusPlus(run.classes(), run.features()))
          .with(Trait.HEADLESS, Trait.STATISTICS, Trait.TEST_STEPS, Trait.UPRIGHT)
          .prefer("train-ways", 32, When.MORE_WAYS)
          .prefer("norm", "running")
          .prefer("test-adaptation-steps", 10)
          .prefer("test-fast-lr", 0.1)
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.003, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String DIRECTION = "direction";
  private static final String LENGTH = "length";
  private static final String TRAINING = "training/classifier.";
  private static final String TASK = "head/";

  /** The authors' factor for many classes. Their 2 for few needs thousands of steps to sharpen. */
  private static final int SCALE = 10;

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Initializer random = Initializer.normal(1 / Math.sqrt((double) features), 2);
    return Map.of(
        TRAINING + DIRECTION,
        random.draw(new Shape(classes.size(), features), setup.seed(), DIRECTION),
        TRAINING + LENGTH,
        PlainArray.filled(1, new Shape(classes.size())));
  }

  private static NDArray logits(NDArray z, NDArray directions, NDArray lengths) {
    return z.normalize(2, 1).matMul(directions.normalize(2, 1).transpose()).mul(lengths).mul(SCALE);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Task task = episode.task();
    PlainArray labels = task.labelsAmong(classes);
    NDArray batch = episode.features(task.supportX().concat(task.queryX()));
    NDArray logits =
        logits(batch, episode.state(TRAINING + DIRECTION), episode.state(TRAINING + LENGTH));
    return episode.metaGradient(episode.metaLoss(logits, labels));
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray support = episode.features(episode.supportX()); // [example, feature]
    Parameters head =
        Parameters.of(
            List.of(TASK + DIRECTION, TASK + LENGTH),
            List.of(
                episode.classMeans(support.normalize(2, 1)),
                episode.tensor(PlainArray.filled(1, new Shape(episode.ways())))));
    Network network =
        episode
            .network()
            .withHead((own, z) -> logits(z, own.get(TASK + DIRECTION), own.get(TASK + LENGTH)));
    Learner learner =
        episode.learner().with(network, head, episode.adaptation().only(TASK + "*").firstOrder());
    TaskModel model = queries -> learner.head(episode.features(queries));
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(model);
      learner.adapt(episode.loss(learner.head(support), episode.supportY()));
    }
    return model;
  }
}
