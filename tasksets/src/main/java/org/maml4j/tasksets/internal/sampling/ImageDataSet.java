package org.maml4j.tasksets.internal.sampling;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Duplicates;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageGallery;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.images.Treatment;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Classification of images, whatever their source. */
public record ImageDataSet(
    String name, ImageStore store, ClassSplit classes, Sampling sampling, Treatment treatment)
    implements DataSet {
  private static final int MOST_NAMED = 10;

  /** Returns the data set, once every needed class is known to have enough images for a task. */
  public static DataSet checked(
      String name,
      ImageStore store,
      ClassSplit classes,
      Sampling sampling,
      Treatment treatment,
      Predicate<Split> needed) {
    treatment.normalization(store.index().format().channels());
    ImageDataSet data = new ImageDataSet(name, store, classes, sampling, treatment);
    List<String> shortages =
        Stream.of(Split.values()).filter(needed).flatMap(data::shortages).toList();
    if (!shortages.isEmpty()) {
      int more = shortages.size() - MOST_NAMED;
      throw new InputException(
          String.join("\n", shortages.subList(0, Math.min(MOST_NAMED, shortages.size())))
              + (more > 0
                  ? "\n" + more + " more classes are too small. The data command lists them all."
                  : ""));
    }
    return data;
  }

  /** Returns a sentence for each class of a split that is too small for a task. */
  private Stream<String> shortages(Split split) {
    Sampling.Examples examples = sampling.examples(split);
    String prefix = split == Split.TRAIN ? "--" : "--test-";
    return classes.of(split).stream()
        .map(store.index().classes()::get)
        .filter(each -> each.images() < examples.total())
        .map(
            each ->
                String.format(
                    Locale.ROOT,
                    "Class \"%s\" of %s has %d images, but %d shots and %d queries need %d. Lower"
                        + " %sshots or %squeries%s.",
                    each.name(),
                    name,
                    each.images(),
                    examples.shots(),
                    examples.queries(),
                    examples.total(),
                    prefix,
                    prefix,
                    treatment.turns() ? "" : ", or add images"));
  }

  @Override
  public Inventory inventory() {
    List<ImageClass> all = store.index().classes();
    Inventory.Entry[] entries = new Inventory.Entry[all.size()];
    for (Split split : Split.values()) {
      for (int i : classes.of(split)) {
        entries[i] = new Inventory.Entry(all.get(i).name(), split, all.get(i).images());
      }
    }
    List<Inventory.Entry> listed = List.of(entries);
    return new Inventory(
        name,
        store.fingerprint(),
        description().inputShape(),
        listed,
        new Duplicates(store, listed).find());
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
  public Gallery gallery() {
    return new ImageGallery(store, classes, treatment);
  }

  @Override
  public Taskset tasks(Split split) {
    List<Integer> members = classes.of(split);
    int ways = sampling.ways(split);
    if (members.size() < ways) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "The %s split of %s has %d classes, but %d ways need %d. Lower --%sways%s.",
              ClassSplit.word(split),
              name,
              members.size(),
              ways,
              ways,
              ways == sampling.ways() ? "" : "train-",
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
    boolean upright = split == Split.TRAIN && sampling.upright();
    Treatment applied = upright ? treatment.unturned() : treatment;
    Sampler sampler = new ImageSampler(store, members, ways, examples, applied, split);
    return new ImageTaskset(new SeededTaskset(sampler, split, sampling), gallery());
  }
}
