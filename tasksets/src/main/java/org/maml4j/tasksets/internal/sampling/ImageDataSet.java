package org.maml4j.tasksets.internal.sampling;

import java.util.function.Predicate;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Duplicates;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.ImageExamples;
import org.maml4j.tasksets.internal.images.ImageGallery;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.images.Treatment;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Classification of images, whatever their source. */
public record ImageDataSet(ClassDataSet data, ImageStore store, Treatment treatment)
    implements DataSet {

  /** Returns the data set, once every needed class is known to have enough images for a task. */
  public static DataSet checked(
      String name,
      ImageStore store,
      ClassSplit classes,
      Sampling sampling,
      Treatment treatment,
      Predicate<Split> needed) {
    treatment.normalization(store.index().format().channels());
    ClassDataSet data =
        new ClassDataSet(name, new ImageExamples(store, treatment), classes, sampling);
    return new ImageDataSet(data.checked(needed), store, treatment);
  }

  @Override
  public Inventory inventory() {
    Inventory plain = data.inventory();
    return new Inventory(
        plain.name(),
        plain.fingerprint(),
        plain.inputShape(),
        plain.classes(),
        new Duplicates(store, plain.classes()).find());
  }

  @Override
  public Description description() {
    return data.description();
  }

  @Override
  public Gallery gallery() {
    return new ImageGallery(store, data.classes(), treatment);
  }

  @Override
  public Taskset tasks(Split split) {
    return new SourcedTaskset(data.tasks(split), this);
  }
}
