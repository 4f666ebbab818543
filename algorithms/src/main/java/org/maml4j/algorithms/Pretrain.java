package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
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
 * The transfer baseline (Chen et al., 2019; Tian et al., 2020): an ordinary classifier of all
 * training classes, whose frozen features get a new logistic regression for each task.
 *
 * <p>A training task serves only as a batch of images. Batch norm sees one such batch at a time,
 * which is why the micro-batch changes nothing but rounding.
 *
 * @param classes the training classes, as rising indices into the data set
 */
public record Pretrain(List<Integer> classes, long features) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("pretrain", run -> new Pretrain(run.classes(), run.features()))
          .with(Trait.HEADLESS, Trait.STATISTICS, Trait.TEST_STEPS, Trait.UPRIGHT)
          .prefer("train-ways", 32, When.MORE_WAYS)
          .prefer("norm", "running")
          .prefer("test-adaptation-steps", 20)
          .prefer("test-fast-lr", 1.0)
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.01, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String WEIGHT = "training/classifier.weight";
  private static final String BIAS = "training/classifier.bias";

  /** The length to which centred features are scaled, so that one rate suits every network. */
  private static final double LENGTH = 4;

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    // A head of zeros would give the body no direction, and its features would collapse.
    Initializer random = Initializer.normal(1 / Math.sqrt((double) features), 2);
    Map<String, PlainArray> head = new LinkedHashMap<>();
    head.put(WEIGHT, random.draw(new Shape(classes.size(), features), setup.seed(), WEIGHT));
    head.put(BIAS, PlainArray.filled(0, new Shape(classes.size())));
    return head;
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Task task = episode.task();
    PlainArray labels = task.labelsAmong(classes);
    NDArray batch = episode.features(task.supportX().concat(task.queryX()));
    NDArray logits = Linear.linear(batch, episode.state(WEIGHT), episode.state(BIAS)).head();
    return episode.metaGradient(episode.metaLoss(logits, labels));
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray raw = episode.features(episode.supportX()); // [example, feature]
    NDArray centre = raw.mean(new int[] {0});
    NDArray support = scaled(raw.sub(centre));
    NDArray targets = episode.oneHot(); // [example, way]
    double rate = episode.adaptation().optimizer().rate() / support.getShape().head();
    NDArray head = support.transpose().matMul(targets).zerosLike(); // [feature, way]
    TaskModel model = queries -> scaled(episode.features(queries).sub(centre)).matMul(head);
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(model);
      NDArray error = support.matMul(head).softmax(1).sub(targets);
      head.subi(support.transpose().matMul(error).mul(rate));
    }
    return model;
  }

  private static NDArray scaled(NDArray features) {
    return features.normalize(2, 1).mul(LENGTH);
  }
}
