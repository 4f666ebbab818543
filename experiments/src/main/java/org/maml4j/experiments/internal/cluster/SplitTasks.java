package org.maml4j.experiments.internal.cluster;

import java.util.function.LongFunction;
import org.maml4j.Task;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** The tasks of a split, which another machine can draw from its own copy of the data. */
public record SplitTasks(Tasksets data, Split split) implements LongFunction<Task> {
  @Override
  public Task apply(long number) {
    return data.split(split).task(number);
  }
}
