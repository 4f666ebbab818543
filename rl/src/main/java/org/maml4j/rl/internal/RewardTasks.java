package org.maml4j.rl.internal;

import ai.djl.ndarray.types.Shape;
import java.util.stream.LongStream;
import org.maml4j.PlainArray;
import org.maml4j.Task;

/**
 * A task of an environment as the outer loop hands it on: a row for each rollout of a support set
 * and of the queries, each of which holds the number that picks the task.
 */
public final class RewardTasks {
  private RewardTasks() {}

  /** Returns the task of this key. */
  public static Task of(long key, int shots, int queries) {
    return Task.of(
        keys(key, shots),
        PlainArray.filled(0, new Shape(shots, 1)),
        keys(key, queries),
        PlainArray.filled(0, new Shape(queries, 1)));
  }

  private static PlainArray keys(long key, int count) {
    return PlainArray.of(LongStream.generate(() -> key).limit(count).toArray(), count, 1);
  }

  /** Returns the number that picks a task. */
  public static long key(Task task) {
    return task.supportX().toLongs()[0];
  }
}
