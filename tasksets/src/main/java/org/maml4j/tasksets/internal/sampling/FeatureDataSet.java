package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.vectors.Features;

/**
 * Supervised data as numbered tasks. A task is one example, which is both its support and its
 * query, so a meta-batch is an ordinary batch and a mean over tasks is a mean over examples.
 */
public record FeatureDataSet(Features features, int batchSize, long seed) implements DataSet {
  @Override
  public Description description() {
    return new Description(
        "features",
        features.fingerprint(),
        features.train().x().shape().slice(1),
        features.classNames().size(),
        features.classNames());
  }

  /** Held-out examples are shuffled too, so that the first few are a fair sample. */
  @Override
  public Taskset tasks(Split split) {
    return switch (split) {
      case TRAIN -> new Epochs(features.train(), batchSize, seed);
      case VALIDATION -> new Epochs(features.validation(), 1, 0);
      case TEST -> new Epochs(features.test(), 1, 0);
    };
  }

  /** One shuffle after another. Each fills its last batch with its own first examples. */
  private static final class Epochs implements Taskset {
    private final Features.Part part;
    private final long length;
    private final long seed;
    private volatile @Nullable Shuffle latest;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Shuffle(long epoch, int[] order) {}

    Epochs(Features.Part part, int batchSize, long seed) {
      this.part = part;
      this.length = (long) part.batches(batchSize) * batchSize;
      this.seed = seed;
    }

    @Override
    public Task task(long number) {
      SeededTaskset.requireNumber(number);
      int row = order(number / length)[(int) (number % length % part.size())];
      PlainArray all = part.x();
      long width = all.shape().tail();
      byte[] bytes = new byte[(int) width * all.type().getNumOfBytes()];
      all.bytes().get(row * bytes.length, bytes);
      PlainArray x = PlainArray.wrap(bytes, all.type(), 1, width);
      PlainArray y = PlainArray.of(new long[] {part.y().bytes().getLong(row * Long.BYTES)}, 1);
      return Task.of(x, y, x, y);
    }

    private int[] order(long epoch) {
      Shuffle shuffle = latest;
      if (shuffle == null || shuffle.epoch() != epoch) {
        int[] order = PermutationSampler.natural(part.size());
        PermutationSampler.shuffle(Seeds.generator(seed, "epoch", epoch), order);
        shuffle = new Shuffle(epoch, order);
        latest = shuffle;
      }
      return shuffle.order();
    }

    /** The splits divide examples, so none has classes of its own. */
    @Override
    public List<Integer> classes() {
      return List.of();
    }
  }
}
