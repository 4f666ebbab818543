package org.maml4j.internal;

import org.maml4j.InputException;

/** Range checks on numbers that users give. Each returns its value; none lets NaN pass. */
public final class Require {
  private Require() {}

  /** Requires a finite number that is not negative. */
  public static double nonNegative(String what, double value) {
    if (!(value >= 0 && Double.isFinite(value))) {
      throw new InputException("%s must be 0 or more, but is %s.".formatted(what, value));
    }
    return value;
  }

  /** Requires a number from 0 up to, but not including, 1. */
  public static double fraction(String what, double value) {
    if (!(value >= 0 && value < 1)) {
      throw new InputException(
          "%s must be at least 0 and below 1, but is %s.".formatted(what, value));
    }
    return value;
  }

  /** Requires a count from one up to a limit. */
  public static int upTo(int most, String option, int value) {
    if (value < 1 || value > most) {
      throw new InputException(
          option + " is " + value + ", but must be at least 1 and at most " + most + ".");
    }
    return value;
  }

  /** Requires a count of one or more. */
  public static int positive(String what, int value) {
    if (value < 1) {
      throw new InputException("%s must be 1 or more, but is %s.".formatted(what, value));
    }
    return value;
  }
}
