package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import java.util.Optional;
import org.maml4j.Task;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Gallery;

/** A split's tasks, with the data set that they are drawn from. */
public record SourcedTaskset(Taskset tasks, DataSet data) implements Taskset {

  /** Returns the data set behind some tasks, if they say. */
  public static Optional<DataSet> dataOf(Taskset tasks) {
    return tasks instanceof SourcedTaskset sourced ? Optional.of(sourced.data) : Optional.empty();
  }

  /** Returns the images of the data set behind some tasks, if it has any. */
  public static Optional<Gallery> galleryOf(Taskset tasks) {
    return dataOf(tasks).filter(ImageDataSet.class::isInstance).map(DataSet::gallery);
  }

  @Override
  public Task task(long number) {
    return tasks.task(number);
  }

  @Override
  public List<Integer> classes() {
    return tasks.classes();
  }
}
