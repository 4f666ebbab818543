package org.maml4j.tasksets;

import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.Task;

/** The endless, numbered tasks of one split. Any thread may ask for any task at any time. */
@FunctionalInterface
public interface Taskset {
  /** Returns a task that depends only on the seed, the split and this number. */
  Task task(long number);

  /** Returns the {@code size} tasks that start at number {@code iteration * size}. */
  default List<Task> batch(long iteration, int size) {
    if (iteration < 0 || size < 1) {
      throw new InputException(
          "A batch needs an iteration of 0 or more and a size of 1 or more, but got "
              + iteration
              + " and "
              + size
              + ".");
    }
    long first = Math.multiplyExact(iteration, size);
    return IntStream.range(0, size).mapToObj(i -> task(first + i)).toList();
  }

  /** Returns the split's classes as rising indices into the whole data set; none for regression. */
  default List<Integer> classes() {
    return List.of();
  }
}
