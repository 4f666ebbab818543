package org.maml4j.internal.outer;

import java.io.Serializable;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Consecutive tasks, by number.
 *
 * @param iteration how many meta-steps came before; 0 in an evaluation
 */
public record TaskRange(long iteration, long first, int count) implements Serializable {
  /** Cuts this into pieces of one size. The last may be smaller. */
  List<TaskRange> cut(long size) {
    return LongStream.iterate(0, start -> start < count, start -> start + size)
        .mapToObj(
            start -> new TaskRange(iteration, first + start, (int) Math.min(size, count - start)))
        .toList();
  }
}
