package org.maml4j.tasksets;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Locale;
import org.maml4j.InputException;
import org.maml4j.tasksets.ImageIndex.ImageClass;

/** Classification of images, whatever their source. */
record ImageDataSet(String name, ImageStore store, ClassSplit classes, Sampling sampling)
    implements DataSet {

  /** Returns the data set, once every class is known to have enough images for a task. */
  static DataSet checked(String name, ImageStore store, ClassSplit classes, Sampling sampling) {
    ImageDataSet data = new ImageDataSet(name, store, classes, sampling);
    for (Split split : Split.values()) {
      data.requireEnoughImages(split);
    }
    return data;
  }

  private void requireEnoughImages(Split split) {
    Sampling.Examples examples = sampling.examples(split);
    String prefix = split == Split.TRAIN ? "--" : "--test-";
    for (int index : classes.of(split)) {
      ImageClass each = store.index().classes().get(index);
      if (each.images() < examples.total()) {
        throw new InputException(
            String.format(
                Locale.ROOT,
                "Class \"%s\" of %s has %d images, but %d shots and %d queries need %d. Lower"
                    + " %sshots or %squeries.",
                each.name(),
                name,
                each.images(),
                examples.shots(),
                examples.queries(),
                examples.total(),
                prefix,
                prefix));
      }
    }
  }

  @Override
  public Description description() {
    ImageFormat format = store.index().format();
    return new Description(
        name,
        store.fingerprint(),
        new Shape(format.channels(), format.size(), format.size()),
        sampling.ways(),
        store.index().classes().stream().map(ImageClass::name).toList());
  }

  @Override
  public Sampler sampler(Split split) {
    List<Integer> members = classes.of(split);
    int ways = sampling.ways();
    if (members.size() < ways) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "The %s split of %s has %d classes, but %d ways need %d. Lower --ways%s.",
              split.name().toLowerCase(Locale.ROOT),
              name,
              members.size(),
              ways,
              ways,
              switch (split) {
                case TRAIN -> "";
                case VALIDATION -> ", or turn validation off with --valid-every 0";
                case TEST -> ", or turn testing off with --test-tasks 0";
              }));
    }
    Sampling.Examples examples = sampling.examples(split);
    long bytes = (long) ways * examples.total() * store.index().format().bytes();
    if (bytes > Integer.MAX_VALUE) {
      throw new InputException(
          "One task would take "
              + (bytes >> 20)
              + " MB, and the limit is 2048. Lower --ways, --shots or --image-size.");
    }
    return new ImageSampler(store, members, ways, examples);
  }
}
