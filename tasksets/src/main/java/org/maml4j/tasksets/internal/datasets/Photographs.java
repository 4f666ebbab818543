package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.images.ImageCache;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.RawClass;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Makes a data set of images that have an upright, and so are never turned. */
final class Photographs {
  static final ImageFormat FORMAT = ImageFormat.of(OwnFolder.SPEC);

  private Photographs() {}

  /**
   * Opens the images through the cache.
   *
   * @param stamp changes whenever the source does
   * @param source is called only if the cache must be built; what it gives is closed afterwards
   */
  static DataSet open(
      String name,
      Path origin,
      String stamp,
      Supplier<RawImages> source,
      Loading loading,
      Sampling sampling) {
    sampling.requireClassification();
    ImageFormat format = loading.formatOr(FORMAT);
    String place = origin.toAbsolutePath().normalize().toUri().toString();
    List<RawImages> opened = new ArrayList<>();
    try {
      ImageStore store =
          ImageCache.of(name, place, stamp, format, loading)
              .open(
                  () -> {
                    RawImages images = source.get();
                    opened.add(images);
                    return sorted(name, images, format, loading);
                  });
      return dataSet(name, store, loading, sampling);
    } finally {
      opened.forEach(RawImages::close);
    }
  }

  /** Opens decoded images, by their classes' names, and keeps them on the heap. */
  static DataSet inMemory(
      String name,
      Map<String, List<byte[]>> byClass,
      ImageFormat format,
      Loading loading,
      Sampling sampling) {
    RawImages images = new Decoded(List.copyOf(byClass.entrySet()));
    ImageStore store =
        ImageStore.inMemory(sorted(name, images, format, loading), loading.progress());
    return dataSet(name, store, loading, sampling);
  }

  private record Decoded(List<Map.Entry<String, List<byte[]>>> byClass) implements RawImages {
    @Override
    public List<RawClass> classes() {
      return byClass.stream()
          .map(e -> new RawClass(e.getKey(), null, e.getValue().size()))
          .toList();
    }

    @Override
    public byte[] image(int classIndex, int image, ImageFormat format) {
      return byClass.get(classIndex).getValue().get(image);
    }
  }

  private static ImageSource sorted(
      String name, RawImages images, ImageFormat format, Loading loading) {
    List<RawClass> raw = images.classes();
    List<Integer> order =
        IntStream.range(0, raw.size())
            .boxed()
            .sorted(Comparator.comparing(i -> raw.get(i).name()))
            .toList();
    requireDistinct(name, order.stream().map(raw::get).toList());
    int[] owners = new int[raw.stream().mapToInt(RawClass::images).sum()];
    int[] firsts = new int[raw.size()];
    List<ImageClass> classes = new ArrayList<>();
    List<String> files = new ArrayList<>();
    for (int owner : order) {
      RawClass each = raw.get(owner);
      classes.add(new ImageClass(each.name(), each.images(), each.split()));
      firsts[owner] = files.size();
      for (int image = 0; image < each.images(); image++) {
        owners[files.size()] = owner;
        files.add(images.file(owner, image));
      }
    }
    return new ImageSource(
        "Decoding " + name,
        new ImageIndex(format, classes, files, List.of(), images.warnings()),
        i -> images.image(owners[i], i - firsts[owners[i]], format),
        loading.skipBadImages() ? ImageSource.OnFault.SKIP : ImageSource.OnFault.LIST_ALL);
  }

  private static void requireDistinct(String name, List<RawClass> sorted) {
    for (int i = 1; i < sorted.size(); i++) {
      RawClass one = sorted.get(i - 1);
      RawClass other = sorted.get(i);
      if (one.name().equals(other.name())) {
        throw new InputException(
            ("Class \"%s\" of %s is in two splits, %s and %s. Keep it in one: few-shot tasks are"
                    + " tested on classes that were not trained on.")
                .formatted(
                    one.name(),
                    name,
                    ClassSplit.word(one.split()),
                    ClassSplit.word(other.split())));
      }
    }
  }

  private static DataSet dataSet(
      String name, ImageStore store, Loading loading, Sampling sampling) {
    store.index().warnings().forEach(loading.progress()::warn);
    List<String> skipped = store.index().skipped();
    if (!skipped.isEmpty()) {
      loading.progress().warn("Skipped " + ImageSource.listing(skipped));
    }
    List<ImageClass> classes = store.index().classes();
    if (!skipped.isEmpty() && classes.size() < 2) {
      throw new InputException(
          "Fewer than two classes of "
              + name
              + " have a readable image. Repair the skipped images.");
    }
    boolean isGiven = classes.stream().anyMatch(each -> each.split() != null);
    if (isGiven && sampling.splitSeed() != 0) {
      loading.progress().warn("The data names its own splits, so --split-seed does nothing.");
    }
    ClassSplit split =
        isGiven
            ? ClassSplit.given(classes.size(), i -> classes.get(i).split())
            : ClassSplit.shuffled(ClassSplit.Sizes.of(classes.size()), sampling.splitSeed());
    return ImageDataSet.checked(name, store, split, sampling, loading.treatment());
  }
}
