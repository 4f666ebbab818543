package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Prototypical Networks (Snell, Swersky and Zemel, 2017): a class is the mean of its support
 * features, and a query's logit is minus its squared distance from that.
 */
public record ProtoNet() implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("protonet", run -> new ProtoNet())
          .with(Trait.HEADLESS, Trait.STATISTICS)
          .prefer("train-ways", 30, When.MORE_WAYS)
          .prefer("train-queries", 3, When.MORE_QUERIES)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 2)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    PlainArray means = means(episode.supportY().toLongs(), episode.ways());
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDArray both = episode.features(supportX.concat(queries));
      NDList features = both.split(new long[] {supportX.shape().head()});
      NDArray prototypes = episode.tensor(means).matMul(features.get(0)); // [way, feature]
      // −‖q − p‖² less the term ‖q‖², which is the same for every class.
      return features
          .get(1)
          .matMul(prototypes.transpose())
          .mul(2)
          .sub(prototypes.square().sum(new int[] {1}));
    };
  }

  /** Returns the matrix {@code [way, example]} that averages each class's examples. */
  private static PlainArray means(long[] labels, int ways) {
    int[] counts = new int[ways];
    for (long label : labels) {
      counts[(int) label]++;
    }
    double[] shares = new double[ways * labels.length];
    for (int i = 0; i < labels.length; i++) {
      shares[(int) labels[i] * labels.length + i] = 1.0 / counts[(int) labels[i]];
    }
    return PlainArray.of(shares, ways, labels.length);
  }
}
