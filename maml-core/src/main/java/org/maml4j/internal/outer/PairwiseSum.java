package org.maml4j.internal.outer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds numbered terms in a fixed tree, {@code ((0 + 1) + (2 + 3)) + 4}, so that the order in which
 * they arrive changes no bit. A pair is added as soon as both halves are there, by the thread that
 * brought the second, so few terms are held at once.
 */
public final class PairwiseSum<T> {
  private record Node(int level, int index) {}

  private final int count;
  private final BinaryOperator<T> add;
  private final Map<Node, T> waiting = new HashMap<>();
  private volatile @Nullable T total;

  /** Expects the terms {@code 0 … count − 1}. The operator gets the lower-numbered part first. */
  public PairwiseSum(int count, BinaryOperator<T> add) {
    this.count = count;
    this.add = add;
  }

  /** Adds terms that are all there. */
  public static <T> T of(List<T> terms, BinaryOperator<T> add) {
    PairwiseSum<T> sum = new PairwiseSum<>(terms.size(), add);
    for (int i = 0; i < terms.size(); i++) {
      sum.offer(i, terms.get(i));
    }
    return sum.total();
  }

  /** Contributes one term, from any thread. */
  public void offer(int number, T term) {
    T sum = term;
    int index = number;
    for (int level = 0, width = count; width > 1; level++, width = (width + 1) / 2, index /= 2) {
      if ((index ^ 1) < width) {
        T other = takeSiblingOrWait(level, index, sum);
        if (other == null) {
          return;
        }
        sum = index % 2 == 0 ? add.apply(sum, other) : add.apply(other, sum);
      }
    }
    total = sum;
  }

  private synchronized @Nullable T takeSiblingOrWait(int level, int index, T sum) {
    T sibling = waiting.remove(new Node(level, index ^ 1));
    if (sibling == null) {
      waiting.put(new Node(level, index), sum);
    }
    return sibling;
  }

  /** Returns the sum, once every term has been offered. */
  public T total() {
    return Objects.requireNonNull(total, "A term of the sum is missing.");
  }
}
