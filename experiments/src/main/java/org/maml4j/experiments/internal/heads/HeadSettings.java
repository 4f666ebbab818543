package org.maml4j.experiments.internal.heads;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;

/**
 * A head as an algorithm, which is only ever tested.
 *
 * @param steps on the queries; without any, every head is inductive
 */
public record HeadSettings(Head head, double lambda, int steps) {
  /** Names the training classes' mean features in the state. */
  public static final String CENTRE = "head/centre";

  /** Returns the queries' logits, for features {@code [example, feature]}. */
  public PlainArray logits(
      PlainArray support, PlainArray labels, PlainArray queries, PlainArray centre) {
    double[] mean = centre.toDoubles();
    FeatureTask task = FeatureTask.of(support, labels, queries);
    if (head.isCentred()) {
      task = task.map(z -> Rows.make(z.length, mean.length, (i, j) -> z[i][j] - mean[j]));
    }
    return Rows.toPlain(head.logits(task, this));
  }

  /** Returns the algorithm for a body that makes so many features. */
  public Algorithm on(long features) {
    return new Algorithm() {
      @Override
      public Map<String, PlainArray> init(Setup setup) {
        return Map.of(CENTRE, PlainArray.filled(0, new Shape(features)));
      }

      @Override
      public TaskModel adapt(Episode episode) {
        PlainArray supportX = episode.supportX();
        PlainArray centre = PlainArray.of(episode.state(CENTRE));
        return queries -> {
          // One batch, so that both sets are normalised alike.
          NDList sets =
              episode
                  .features(supportX.concat(queries))
                  .split(new long[] {supportX.shape().head()});
          PlainArray support = PlainArray.of(sets.get(0));
          return episode.tensor(
              logits(support, episode.supportY(), PlainArray.of(sets.get(1)), centre));
        };
      }
    };
  }
}
