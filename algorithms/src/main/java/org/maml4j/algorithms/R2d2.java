package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * R2D2 (Bertinetto et al., 2019): the head is a ridge regression from the support features Z to
 * their one-hot labels Y, which is W = Zᵀ(ZZᵀ + λI)⁻¹Y. A learned factor makes logits of its
 * outputs. The paper's learned offset is left out, since no softmax sees it.
 */
public record R2d2(double lambda) implements Algorithm {
  private static final Hyperparameter<Double> LAMBDA =
      Hyperparameter.of("ridge-lambda", 0.1, "The ridge penalty, beside the mean squared error.")
          .where("above 0", x -> x > 0);

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("r2d2", run -> new R2d2(run.get(LAMBDA)))
          .with(Trait.HEADLESS, Trait.STATISTICS)
          .option(LAMBDA)
          .prefer("train-ways", 30, When.MORE_WAYS)
          .prefer("train-queries", 3, When.MORE_QUERIES)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String SCALE = "r2d2/scale";

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    return Map.of(SCALE, PlainArray.filled(10, new Shape(1)));
  }

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    long examples = supportX.shape().head();
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDList sets = episode.features(supportX.concat(queries)).split(new long[] {examples});
      NDArray transposed = sets.get(0).transpose();
      // Adding 1 to every product gives each example a constant feature, for the bias.
      NDArray gram = sets.get(0).matMul(transposed).add(1);
      NDArray identity = gram.getManager().eye((int) examples).toType(gram.getDataType(), false);
      NDArray dual = gram.add(identity.mul(lambda * examples)).inverse().matMul(episode.oneHot());
      return sets.get(1).matMul(transposed).add(1).matMul(dual).mul(episode.state(SCALE));
    };
  }
}
