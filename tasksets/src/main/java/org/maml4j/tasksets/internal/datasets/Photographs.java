package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ImageCache;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.images.RawClass;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassNames;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Makes a data set of images that have an upright, and so are never turned. */
final class Photographs {
  static final ImageFormat FORMAT = ImageFormat.of(OwnFolder.SPEC);

  private Photographs() {}

  /**
   * Opens the images through the cache.
   *
   * @param origin names the cache, and starts with {@link #placeOf} the source
   * @param stamp changes whenever the source does
   * @param source is called only if the cache must be built; what it gives is closed afterwards
   */
  static DataSet open(
      String name,
      String origin,
      String stamp,
      Supplier<RawImages> source,
      Loading loading,
      Sampling sampling) {
    sampling.requireClassification();
    ImageFormat format = loading.formatOr(FORMAT);

    List<RawImages> opened = new ArrayList<>();
    try {
      ImageStore store =
          ImageCache.of(name, origin, stamp, format, loading)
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

  static String placeOf(Path source) {
    return source.toAbsolutePath().normalize().toUri().toString();
  }

  /** Opens decoded images, by their classes' names, and keeps them on the heap. */
  static DataSet inMemory(
      String name,
      Map<String, List<Picture>> byClass,
      ImageFormat format,
      Loading loading,
      Sampling sampling) {
    RawImages images = new Decoded(List.copyOf(byClass.entrySet()));
    ImageStore store =
        ImageStore.inMemory(sorted(name, images, format, loading), loading.progress());
    return dataSet(name, store, loading, sampling);
  }

  private record Decoded(List<Map.Entry<String, List<Picture>>> byClass) implements RawImages {
    @Override
    public List<RawClass> classes() {
      return byClass.stream()
          .map(e -> new RawClass(e.getKey(), null, e.getValue().size()))
          .toList();
    }

    @Override
    public Picture image(int classIndex, int image, ImageFormat format) {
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
      classes.add(new ImageClass(each.name(), each.images(), each.split(), each.parent()));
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
        loading.toleratesBadImages() ? ImageSource.OnFault.SKIP : ImageSource.OnFault.LIST_ALL);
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
    List<String> needed =
        store.index().skipped().stream()
            .filter(each -> loading.needs(each.split()))
            .map(ImageIndex.Skipped::fault)
            .toList();
    if (!needed.isEmpty() && !loading.skipBadImages()) {
      throw ImageSource.unreadable(needed);
    }
    if (!needed.isEmpty()) {
      loading.progress().warn("Skipped " + ImageSource.listing(needed));
    }
    List<ImageClass> classes = store.index().classes();
    if (!store.index().skipped().isEmpty() && classes.size() < 2) {
      throw new InputException(
          "Fewer than two classes of "
              + name
              + " have a readable image. Repair the skipped images.");
    }
    List<String> names = classes.stream().map(ImageClass::name).toList();
    ClassNames.twins(names).ifPresent(loading.progress()::warn);
    boolean isGiven = classes.stream().anyMatch(each -> each.split() != null);
    if (isGiven && sampling.splitSeed() != 0) {
      loading.progress().warn("The data names its own splits, so --split-seed does nothing.");
    }
    ClassSplit split =
        isGiven
            ? ClassSplit.given(classes.size(), i -> classes.get(i).split())
            : ClassSplit.shuffled(ClassSplit.Sizes.of(classes.size()), sampling.splitSeed());
    OneSplit only = loading.only();
    if (!isGiven
        && only != null
        && !only.trained().isEmpty()
        && names.stream().noneMatch(only.trained()::contains)) {
      String word = ClassSplit.word(only.split());
      loading
          .progress()
          .warn(
              "The data names no splits, so its %s classes are dealt, and only the %s of the %s split are used.%s"
                  .formatted(
                      names.size(),
                      split.of(only.split()).size(),
                      word,
                      only.split() == Split.TRAIN
                          ? ""
                          : " To use all, put them into a folder "
                              + word
                              + "/, and give its parent as --data-dir."));
    }
    return ImageDataSet.checked(name, store, split, sampling, loading.treatment(), loading::needs);
  }
}
