package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * MetaOptNet-SVM (Lee et al., 2019): the head is Crammer and Singer's support vector machine. Its
 * dual α {@code [example, way]} minimises ½ tr(αᵀGα) − ⟨Y, α⟩, where G = ZZᵀ + I, α ≤ cY and each
 * row sums to 0. The gradient flows through the conditions of that minimum, not through the solver.
 */
public record MetaOptNet(double c) implements Algorithm {
  private static final Hyperparameter<Double> COST =
      Hyperparameter.of("svm-c", 0.1, "The cost of an example that is inside the margin.")
          .where("above 0", x -> x > 0);

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("metaoptnet", run -> new MetaOptNet(run.get(COST)))
          .with(Trait.HEADLESS, Trait.STATISTICS)
          .option(COST)
          .prefer("train-queries", 6, When.MORE_QUERIES)
          .prefer("norm", "running")
          .prefer("meta-batch-size", 4)
          .prefer("meta-lr", 0.005, When.USUAL_RATES)
          .prefer("schedule", "cosine");

  private static final String SCALE = "metaoptnet/scale";
  private static final double TOLERANCE = 1e-11;
  private static final int MOST_SWEEPS = 5000;

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    return Map.of(SCALE, PlainArray.filled(1, new Shape(1)));
  }

  @Override
  public TaskModel adapt(Episode episode) {
    PlainArray supportX = episode.supportX();
    long examples = supportX.shape().head();
    double[] y = PlainArray.of(episode.oneHot()).toDoubles();
    return queries -> {
      // One batch, so that both sets are normalised alike.
      NDList sets = episode.features(supportX.concat(queries)).split(new long[] {examples});
      NDArray transposed = sets.get(0).transpose();
      NDArray gram = sets.get(0).matMul(transposed);
      double[] solved = solve(PlainArray.of(gram).toDoubles(), y, episode.ways());
      NDArray alpha = episode.tensor(PlainArray.of(solved, examples, episode.ways()));
      if (episode instanceof TrainingEpisode) {
        alpha = following(episode, gram, alpha, projector(solved, y, episode.ways()));
      }
      return sets.get(1).matMul(transposed).matMul(alpha).mul(episode.state(SCALE));
    };
  }

  /** Minimises over one example's row at a time, which has a closed form. */
  private double[] solve(double[] gram, double[] y, int ways) {
    int examples = y.length / ways;
    double[] alpha = new double[y.length];
    double change = c;
    for (int sweep = 0; sweep < MOST_SWEEPS && change > TOLERANCE * c; sweep++) {
      change = 0;
      for (int i = 0; i < examples; i++) {
        double[] free = Arrays.copyOfRange(y, i * ways, (i + 1) * ways);
        for (int j = 0; j < examples; j++) {
          for (int k = 0; k < ways && j != i; k++) {
            free[k] -= gram[i * examples + j] * alpha[j * ways + k];
          }
        }
        double[] excess = new double[ways];
        for (int k = 0; k < ways; k++) {
          excess[k] = free[k] / (gram[i * examples + i] + 1) - c * y[i * ways + k];
        }
        double level = level(excess);
        for (int k = 0; k < ways; k++) {
          double next = c * y[i * ways + k] + Math.min(0, excess[k] - level);
          change = Math.max(change, Math.abs(next - alpha[i * ways + k]));
          alpha[i * ways + k] = next;
        }
      }
    }
    return alpha;
  }

  /** Returns the level t at which Σ min(0, excess − t) = −c, so that the row sums to 0. */
  private double level(double[] excess) {
    double[] rising = excess.clone();
    Arrays.sort(rising);
    double sum = c + rising[0];
    int count = 1;
    while (count < rising.length && rising[count] < sum / count) {
      sum += rising[count++];
    }
    return sum / count;
  }

  /** Returns the projector Q onto the changes of α that keep its bounds and its rows' sums. */
  private PlainArray projector(double[] alpha, double[] y, int ways) {
    double[] q = new double[Math.multiplyExact(y.length, y.length)];
    for (int row = 0; row < y.length; row += ways) {
      int[] free = IntStream.range(row, row + ways).filter(i -> alpha[i] < c * y[i]).toArray();
      for (int i : free) {
        for (int j : free) {
          q[i * y.length + j] = (i == j ? 1 : 0) - 1.0 / free.length;
        }
      }
    }
    return PlainArray.of(q, y.length, y.length);
  }

  /** Returns α with the derivative dα = −(Q(ZZᵀ ⊗ I)Q + I)⁻¹ Q dG α. */
  private static NDArray following(
      Episode episode, NDArray gram, NDArray alpha, PlainArray projector) {
    NDArray q = episode.tensor(projector);
    NDArray constant = episode.tensor(PlainArray.of(gram));
    NDArray curved = constant.matMul(q.reshape(gram.getShape().head(), -1)).reshape(q.getShape());
    NDArray identity = q.getManager().eye((int) alpha.size()).toType(q.getDataType(), false);
    NDArray push = q.matMul(gram.sub(constant).matMul(alpha).reshape(-1, 1));
    return alpha.sub(
        q.matMul(curved).add(identity).inverse().matMul(push).reshape(alpha.getShape()));
  }
}
