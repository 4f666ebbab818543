package org.maml4j.experiments.internal.uses;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.ListSampler;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.episodes.Encoder;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.Gallery.Image;

/**
 * The images of a split, dealt into those to train a probe on and those to test it on.
 *
 * @param classes rising indices into the data set; a label is a position here
 */
public record ProbeImages(
    Gallery gallery, List<Integer> classes, List<Image> train, List<Image> test) {
  /** The shares that can be held out. */
  public static final Kind<Double> SHARE = Kind.fraction();

  /** The share that is held out unless another is asked for. */
  public static final double USUAL_SHARE = 0.2;

  private static final int BATCH = 64;
  private static final int SAMPLE = 256;
  private static final long LARGEST_TENSOR = 1 << 30;

  /** Holds out a share of each class: at least one image if the share is not 0, but never all. */
  public static ProbeImages of(Gallery gallery, Split split, double share, long seed) {
    Map<Integer, List<Image>> byClass =
        gallery.images(split).stream()
            .collect(Collectors.groupingBy(Image::imageClass, TreeMap::new, Collectors.toList()));
    if (byClass.isEmpty()) {
      throw new InputException(
          "The %s split has no images. Choose another --split."
              .formatted(split.name().toLowerCase(Locale.ROOT)));
    }
    List<Image> train = new ArrayList<>();
    List<Image> test = new ArrayList<>();
    byClass.forEach(
        (imageClass, images) -> {
          int size = images.size();
          int held =
              (int) Math.min(size - 1, Math.max(Math.round(share * size), share > 0 ? 1 : 0));
          ListSampler.shuffle(Seeds.generator(seed, "held-out", imageClass), images);
          test.addAll(images.subList(0, held));
          train.addAll(images.subList(held, size));
        });
    Comparator<Image> order = Comparator.comparing(Image::imageClass).thenComparing(Image::number);
    train.sort(order);
    test.sort(order);
    return new ProbeImages(gallery, List.copyOf(byClass.keySet()), train, test);
  }

  /** Returns the name of each label's class. */
  public List<String> classNames() {
    return classes.stream().map(gallery::className).toList();
  }

  /** Returns features, labels and each image's place in its class, under their names in a file. */
  public Map<String, PlainArray> encode(Encoder encoder, Progress progress) {
    encoder.calibrate(() -> gallery.pixels(sample()));
    if (!isIndependent(encoder)) {
      progress.warn(
          "This network's features depend on the other images of a batch. Normalise with"
              + " Context.normalize, and list those layers in norms().");
    }
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    add(tensors, "train", train, features(encoder, train, 0, progress));
    if (!test.isEmpty()) {
      add(tensors, "test", test, features(encoder, test, train.size(), progress));
    }
    return tensors;
  }

  /** The same images of the training split, whichever split is encoded. */
  private List<Image> sample() {
    List<Image> all = gallery.images(Split.TRAIN);
    List<Image> pool = all.isEmpty() ? train : all;
    return ListSampler.sample(
        Seeds.generator(0, "statistics"), pool, Math.min(SAMPLE, pool.size()));
  }

  /** A network of one's own can mix images where no context reaches. */
  private boolean isIndependent(Encoder encoder) {
    Image first = train.get(0);
    Image last = train.get(train.size() - 1);
    double[] one = encoder.features(gallery.pixels(List.of(first, first))).toDoubles();
    double[] other = encoder.features(gallery.pixels(List.of(first, last))).toDoubles();
    double rounding = 1e-3 * Arrays.stream(one).map(Math::abs).max().orElse(0);
    return IntStream.range(0, one.length / 2)
        .noneMatch(i -> Math.abs(one[i] - other[i]) > rounding);
  }

  private PlainArray features(Encoder encoder, List<Image> images, int before, Progress progress) {
    PlainArray first = encoder.features(gallery.pixels(images.subList(0, 1)));
    long bytes = (long) images.size() * first.bytes().capacity();
    if (bytes > LARGEST_TENSOR) {
      throw new InputException(
          "%s images of %s features each take more than 1 GiB, which is the limit. Choose a smaller split or network."
              .formatted(images.size(), first.shape().tail()));
    }
    ByteBuffer all = ByteBuffer.allocate((int) bytes);
    for (int start = 0; start < images.size(); start += BATCH) {
      int end = Math.min(start + BATCH, images.size());
      all.put(encoder.features(gallery.pixels(images.subList(start, end))).bytes());
      progress.update("Extracting", (long) before + end, (long) train.size() + test.size());
    }
    return PlainArray.wrap(all.array(), first.type(), images.size(), first.shape().tail());
  }

  private void add(Map<String, PlainArray> tensors, String part, List<Image> images, PlainArray x) {
    long[] labels =
        images.stream().mapToLong(i -> Collections.binarySearch(classes, i.imageClass())).toArray();
    long[] numbers = images.stream().mapToLong(Image::number).toArray();
    tensors.put(part + "_x", x);
    tensors.put(part + "_y", PlainArray.of(labels, labels.length));
    tensors.put(part + "_image", PlainArray.of(numbers, numbers.length));
  }
}
