package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.HashMap;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Meta-Baseline (Chen et al., 2021): first an ordinary classifier of all training classes, then
 * tasks whose logits are τ cos(query, class mean), with τ learned from 10.
 *
 * @param firstTask the iteration at which the second phase begins
 */
public record MetaBaseline(Pretrain pretraining, long firstTask) implements Algorithm {
  private static final Hyperparameter<Double> SHARE =
      Hyperparameter.of(
              "pretrain-share",
              0.5,
              "The share of the schedule's horizon that trains a classifier.")
          .where("a number from 0 to 1", x -> x >= 0 && x <= 1)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("meta-baseline", MetaBaseline::of)
          .with(Trait.HEADLESS, Trait.STATISTICS, Trait.HORIZON, Trait.UPRIGHT)
          .option(SHARE)
          .prefer("train-ways", 32, When.MORE_WAYS)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.01, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String SCALE = "meta-baseline/scale";

  private static MetaBaseline of(MethodSpec.Request run) {
    return new MetaBaseline(
        new Pretrain(run.classes(), run.features()), Math.round(run.get(SHARE) * run.horizon()));
  }

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Map<String, PlainArray> state = new HashMap<>(pretraining.init(setup));
    state.put(SCALE, PlainArray.filled(10, new Shape(1)));
    return state;
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    return episode.iteration() < firstTask
        ? pretraining.metaGradient(episode)
        : Algorithm.super.metaGradient(episode);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    long examples = supportX.shape().head();
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDList sets = episode.features(supportX.concat(queries)).split(new long[] {examples});
      NDArray means = episode.classMeans(sets.get(0)).normalize(2, 1); // [way, feature]
      return sets.get(1).normalize(2, 1).matMul(means.transpose()).mul(episode.state(SCALE));
    };
  }
}
