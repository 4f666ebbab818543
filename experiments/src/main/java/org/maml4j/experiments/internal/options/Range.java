package org.maml4j.experiments.internal.options;

import java.util.Optional;

/**
 * Whole numbers from one to another, both included. As an option's value it is an {@code Integer}
 * if there is only one, and otherwise text such as {@code 5..20}.
 */
public record Range(int least, int most) {
  private static final String DOTS = "..";

  /**
   * Returns the kind that takes one of some numbers, or a range of them.
   *
   * @param least the lowest start of a range
   * @param example a range
   */
  public static Kind<Object> kind(Kind<Integer> numbers, int least, String example) {
    return new Kind<>(
        numbers.label(),
        numbers.expected() + ", or a rising range such as " + example,
        Kind.Arity.ONE,
        text -> {
          int dots = text.indexOf(DOTS);
          if (dots < 0) {
            return numbers.parser().apply(text).map(Object.class::cast);
          }
          Optional<Integer> from = numbers.parser().apply(text.substring(0, dots));
          Optional<Integer> to = numbers.parser().apply(text.substring(dots + DOTS.length()));
          return from.flatMap(start -> to.map(end -> new Range(start, end)))
              .filter(range -> least <= range.least && range.least <= range.most)
              .map(Range::value);
        });
  }

  /** Reads a value of such a kind. */
  public static Range of(Object value) {
    String[] ends = value.toString().split("\\.\\.", 2);
    return new Range(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
  }

  /** Tells whether it holds more than one number. */
  public boolean varies() {
    return least < most;
  }

  private Object value() {
    return varies() ? least + DOTS + most : Integer.valueOf(most);
  }
}
