package org.maml4j.internal.family;

import ai.djl.ndarray.NDArray;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.internal.Rows;
import org.maml4j.internal.Seeds;

/**
 * Reptile (Nichol, Achiam and Schulman, 2018): train on a task, then move the initial weights θ
 * towards the result φ. Training has no use for held-out queries, so its mini-batches are drawn
 * from all of a task's examples.
 */
public record Reptile(int batchSize) implements Algorithm {
  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(episode.supportLoss(learner));
    }
    return episode.model(learner);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Task task = episode.task();
    PlainArray x = Rows.concat(task.supportX(), task.queryX());
    PlainArray y = Rows.concat(task.supportY(), task.queryY());
    int count = (int) x.shape().head();
    int size = Math.min(batchSize, count);
    int[] order =
        new PermutationSampler(Seeds.generator(episode.seed(), "order"), count, count).sample();

    Learner learner = episode.learner(episode.adaptation().firstOrder());
    Parameters theta = learner.parameters();
    for (int step = 0; step < episode.steps(); step++) {
      int first = step * size;
      int[] batch = IntStream.range(first, first + size).map(i -> order[i % count]).toArray();
      NDArray outputs = learner.forward(Rows.select(x, batch));
      learner.adapt(episode.metaLoss(outputs, Rows.select(y, batch)));
    }
    Parameters phi = learner.parameters();
    return Parameters.of(
        theta.names(), theta.names().stream().map(n -> theta.get(n).sub(phi.get(n))).toList());
  }
}
