package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import java.util.Optional;
import org.maml4j.Task;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Gallery;

/** A split's tasks, with all images of the data set that they are drawn from. */
public record ImageTaskset(Taskset tasks, Gallery gallery) implements Taskset {
  /** Returns the images of the data set behind some tasks, if it has any. */
  public static Optional<Gallery> galleryOf(Taskset tasks) {
    return tasks instanceof ImageTaskset images ? Optional.of(images.gallery) : Optional.empty();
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
