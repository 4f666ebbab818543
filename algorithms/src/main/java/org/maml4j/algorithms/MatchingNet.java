package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Matching Networks (Vinyals et al., 2016), without the context embeddings: a query attends to the
 * support examples by cosine, and takes the weighted mean of their labels.
 *
 * @param scale multiplies the cosines, which alone would make the attention too flat
 */
public record MatchingNet(double scale) implements Algorithm {
  /** Up to 40, the least attention, exp(−80), is still a float32. */
  private static final Hyperparameter<Double> SCALE =
      Hyperparameter.of("cosine-scale", 20.0, "Multiplies the cosines before the softmax.")
          .where("above 0 and at most 40", x -> x > 0 && x <= 40);

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("matching", run -> new MatchingNet(run.get(SCALE)))
          .with(Trait.HEADLESS, Trait.STATISTICS)
          .option(SCALE)
          .prefer("train-ways", 30, When.MORE_WAYS)
          .prefer("train-queries", 3, When.MORE_QUERIES)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    long examples = supportX.shape().head();
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDList sets = episode.features(supportX.concat(queries)).split(new long[] {examples});
      NDArray cosines = sets.get(1).normalize(2, 1).matMul(sets.get(0).normalize(2, 1).transpose());
      return cosines.mul(scale).softmax(1).matMul(episode.oneHot()).log();
    };
  }
}
