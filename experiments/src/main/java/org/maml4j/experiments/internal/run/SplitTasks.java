package org.maml4j.experiments.internal.run;

import java.util.function.LongFunction;
import org.maml4j.Task;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.Tasksets;

/** The tasks of a split, which another machine can draw from its own copy of the data. */
public record SplitTasks(Split split, Taskset tasks) implements LongFunction<Task> {
  /** Takes a split of open data. */
  public SplitTasks(Tasksets data, Split split) {
    this(split, data.split(split));
  }

  @Override
  public Task apply(long number) {
    return tasks.task(number);
  }
}
