package org.maml4j.tasksets;

import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.PlainArray;
import org.maml4j.Task;

/**
 * Draws N-way K-shot tasks. The classes come in random order and are labelled in that order; each
 * gets its own quarter turn, and lends different images to the support and the query set.
 */
record ImageSampler(ImageStore store, List<Integer> classes, int ways, Sampling.Examples examples)
    implements DataSet.Sampler {

  @Override
  public Task draw(UniformRandomProvider random) {
    ImageFormat format = store.index().format();
    int shots = examples.shots();
    int queries = examples.queries();
    byte[] support = new byte[ways * shots * format.bytes()];
    byte[] query = new byte[ways * queries * format.bytes()];
    byte[] upright = new byte[examples.total() * format.bytes()];
    int[] picks = new PermutationSampler(random, classes.size(), ways).sample();
    Integer[] chosen = new Integer[ways];
    for (int label = 0; label < ways; label++) {
      chosen[label] = classes.get(picks[label]);
      int turns = random.nextInt(4);
      gather(chosen[label], random, upright);
      turn(turns, upright, 0, support, label * shots, shots);
      turn(turns, upright, shots, query, label * queries, queries);
    }
    return Task.of(images(support), labels(shots), images(query), labels(queries))
        .withClasses(List.of(chosen));
  }

  private void gather(int imageClass, UniformRandomProvider random, byte[] target) {
    int available = store.index().classes().get(imageClass).images();
    int[] images = new PermutationSampler(random, available, examples.total()).sample();
    for (int i = 0; i < images.length; i++) {
      store.copy(imageClass, images[i], target, i * store.index().format().bytes());
    }
  }

  /** Turns {@code count} images; {@code from} and {@code to} count images too. */
  private void turn(int turns, byte[] source, int from, byte[] target, int to, int count) {
    ImageFormat format = store.index().format();
    for (int plane = 0; plane < count * format.channels(); plane++) {
      int offset = plane * format.planeBytes();
      QuarterTurns.copy(
          turns,
          format.size(),
          source,
          from * format.bytes() + offset,
          target,
          to * format.bytes() + offset);
    }
  }

  private PlainArray images(byte[] pixels) {
    ImageFormat format = store.index().format();
    return PlainArray.wrap(
        pixels,
        DataType.UINT8,
        pixels.length / format.bytes(),
        format.channels(),
        format.size(),
        format.size());
  }

  private PlainArray labels(int each) {
    long[] labels = new long[ways * each];
    Arrays.setAll(labels, i -> i / each);
    return PlainArray.of(labels, labels.length);
  }
}
