package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDScope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.tape.Tape;

/**
 * An algorithm's model of one support set. Examples go through it in batches of one size, so that
 * libtorch and the kernels round all alike. That is only right if a row's outputs follow from that
 * row alone, which an algorithm need not keep to. So a trial on the support set decides, and where
 * it fails the examples go one at a time.
 */
final class AdaptedModel implements Classifier {
  private static final int SMALLEST = 16;
  private static final int LARGEST = 256;

  private final TestEpisode episode;
  private final TappedNetwork network;
  private final TaskModel model;
  private final @Nullable PassEngine engine;
  private final int batch;

  AdaptedModel(
      TestEpisode episode, TappedNetwork network, TaskModel model, @Nullable PassEngine engine) {
    this.episode = episode;
    this.network = network;
    this.model = model;
    this.engine = engine;
    // The support set may go through with each batch, so a larger one earns larger batches.
    int support = (int) episode.supportX().shape().head();
    int size = Math.min(LARGEST, Math.max(SMALLEST, Integer.highestOneBit(support) / 2));
    // An episode takes queries that equal the support set for that set.
    this.batch = sizeIfByRow(size == support ? 2 * size : size);
  }

  /**
   * Returns the size, if an example gets the same bits in every row and beside other examples; else
   * 1.
   */
  private int sizeIfByRow(int size) {
    PlainArray support = episode.supportX();
    int count = (int) support.shape().head();
    List<double[]> mixed =
        run(support.rows(IntStream.range(0, size).map(i -> i % count).toArray()));
    // Half of the examples in other rows, and copies of the first in place of the rest.
    int[] source = IntStream.range(0, size).map(i -> i < size / 2 ? i + 1 : 0).toArray();
    List<double[]> moved = run(support.rows(Arrays.stream(source).map(i -> i % count).toArray()));
    boolean same =
        IntStream.range(0, size).allMatch(i -> Arrays.equals(moved.get(i), mixed.get(source[i])));
    return same && count > 1 ? size : 1;
  }

  @Override
  public int batch() {
    return batch;
  }

  @Override
  public List<double[]> logits(PlainArray examples) {
    int count = (int) examples.shape().head();
    List<double[]> logits = new ArrayList<>();
    for (int first = 0; first < count; first += batch) {
      int[] rows = IntStream.range(first, first + batch).map(i -> Math.min(i, count - 1)).toArray();
      logits.addAll(run(examples.rows(rows)).subList(0, Math.min(batch, count - first)));
    }
    return logits;
  }

  @Override
  public ClosedForm closedForm() {
    return new HeadProbe(network, this::run, episode.supportX()).find();
  }

  private List<double[]> run(PlainArray examples) {
    int count = (int) examples.shape().head();
    // Whoever owns the tensors of this call, they must not pile up over many examples.
    try (NDScope call = new NDScope()) {
      call.suppressNotUsedWarning();
      double[] all =
          Tape.using(engine, () -> PlainArray.of(episode.answer(model, examples))).toDoubles();
      int ways = all.length / count;
      return IntStream.range(0, count)
          .mapToObj(i -> Arrays.copyOfRange(all, i * ways, (i + 1) * ways))
          .toList();
    } finally {
      episode.forget();
    }
  }

  @Override
  public void close() {
    episode.close();
  }
}
