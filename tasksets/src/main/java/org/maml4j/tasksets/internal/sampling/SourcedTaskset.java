package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import java.util.Optional;
import org.maml4j.Task;
import org.maml4j.tasksets.Taskset;

/** A split's tasks, with the data set that they are drawn from. */
public record SourcedTaskset(Taskset tasks, DataSet data) implements Taskset {

  /** Returns the data set behind some tasks, if they say. */
  public static Optional<DataSet> dataOf(Taskset tasks) {
    return tasks instanceof SourcedTaskset sourced ? Optional.of(sourced.data) : Optional.empty();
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
