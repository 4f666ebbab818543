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

  @Property(tries = 300, seed = "1")
  void sharesThatAreAddedInGroupsGiveTheSameTree(
      @ForAll @IntRange(min = 1, max = 300) int tasks,
      @ForAll @IntRange(min = 1, max = 5) int microBatch,
      @ForAll @IntRange(min = 1, max = 70) int workers,
      @ForAll @IntRange(min = 1, max = 4) int levels) {
    List<String> sums =
        new Plan(microBatch, 1)
            .shares(new TaskRange(0, 0, tasks), workers).stream()
                .map(share -> share.cut(microBatch).stream())
                .map(parts -> added(parts.map(part -> "" + part.first() / microBatch).toList()))
                .toList();
    int fanIn = 1 << levels;
    while (sums.size() > fanIn) {
      List<String> groups = new ArrayList<>();
      for (int i = 0; i < sums.size(); i += fanIn) {
        groups.add(added(sums.subList(i, Math.min(i + fanIn, sums.size()))));
      }
      sums = groups;
    }

    assertThat(added(sums)).isEqualTo(tree(0, (tasks + microBatch - 1) / microBatch));
  }

  private static String added(List<String> terms) {
    return PairwiseSum.of(terms, (left, right) -> "(" + left + " " + right + ")");
  }

  @Test
  void sharesAreFewButKeepEveryWorkerBusy() {
    Plan plan = new Plan(2, 1);
    TaskRange tasks = new TaskRange(3, 96, 32);

    assertThat(plan.shares(tasks, 2))
        .containsExactly(new TaskRange(3, 96, 16), new TaskRange(3, 112, 16));
    assertThat(plan.shares(tasks, 3)).hasSize(8);
    assertThat(plan.shares(tasks, 64)).hasSize(16);
  }

  @Test
  void thereIsNoTotalWhileATermIsMissing() {
    PairwiseSum<String> sum = bracketing(3);
    sum.offer(0, "0");
    sum.offer(1, "1");

    assertThatThrownBy(sum::total).hasMessageContaining("missing");
  }
}
