package org.maml4j.tasksets.internal.sampling;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.formats.internal.pictures.Normalization;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Augmenter;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.QuarterTurns;
import org.maml4j.tasksets.internal.images.Treatment;

/**
 * Draws N-way K-shot tasks. The classes come in random order and are labelled in that order; each
 * may get its own quarter turn, and lends different images to the support and the query set.
 */
public final class ImageSampler implements DataSet.Sampler {
  private final ImageStore store;
  private final List<Integer> classes;
  private final int ways;
  private final Sampling.Examples examples;
  private final boolean turning;
  private final Augmenter augmenter;
  private final Normalization normalization;

  /** Draws from the classes with these indices, treated as their split asks. */
  public ImageSampler(
      ImageStore store,
      List<Integer> classes,
      int ways,
      Sampling.Examples examples,
      Treatment treatment,
      Split split) {
    ImageFormat format = store.index().format();
    this.store = store;
    this.classes = classes;
    this.ways = ways;
    this.examples = examples;
    turning = treatment.turns();
    augmenter = new Augmenter(format, treatment.in(split).augment());
    normalization = treatment.normalization(format.channels());
  }

  @Override
  public List<Integer> classes() {
    return classes;
  }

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
      int turns = turning ? random.nextInt(4) : 0;
      gather(chosen[label], random, upright);
      turn(turns, upright, 0, support, label * shots, shots);
      turn(turns, upright, shots, query, label * queries, queries);
    }
    // These draws come last, so that they do not change which images the task has.
    augmenter.apply(support, random);
    augmenter.apply(query, random);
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
    return normalization.apply(pixels, store.index().format().size());
  }

  private PlainArray labels(int each) {
    long[] labels = new long[ways * each];
    Arrays.setAll(labels, i -> i / each);
    return PlainArray.of(labels, labels.length);
  }
}
