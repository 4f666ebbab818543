package org.maml4j.internal.outer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PairwiseSumTest {
  private static PairwiseSum<String> bracketing(int count) {
    return new PairwiseSum<>(count, (left, right) -> "(" + left + " " + right + ")");
  }

  /** The left part is the largest power of two that leaves something for the right. */
  private static String tree(int first, int count) {
    int left = Integer.highestOneBit(count - 1);
    return count == 1
        ? "" + first
        : "(" + tree(first, left) + " " + tree(first + left, count - left) + ")";
  }

  @Test
  void neighboursAreAddedFirst() {
    PairwiseSum<String> sum = bracketing(7);
    IntStream.of(6, 3, 0, 5, 1, 4, 2).forEach(i -> sum.offer(i, "" + i));

    assertThat(sum.total()).isEqualTo("(((0 1) (2 3)) ((4 5) 6))");
  }

  @Property(tries = 200, seed = "1")
  void theTreeIsTheSameForAnyOrderOfArrival(
      @ForAll @IntRange(min = 1, max = 70) int count, @ForAll long seed, @ForAll boolean parallel) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, new Random(seed));
    PairwiseSum<String> sum = bracketing(count);
    (parallel ? order.parallelStream() : order.stream()).forEach(i -> sum.offer(i, "" + i));

    assertThat(sum.total()).isEqualTo(tree(0, count));
  }

  @Test
  void thereIsNoTotalWhileATermIsMissing() {
    PairwiseSum<String> sum = bracketing(3);
    sum.offer(0, "0");
    sum.offer(1, "1");

    assertThatThrownBy(sum::total).hasMessageContaining("missing");
  }
}
