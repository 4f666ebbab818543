package org.maml4j.spec;

import java.util.function.Predicate;

/**
 * An option of one method, network or data set. Its value enters the run's signature.
 *
 * <pre>{@code
 * Hyperparameter.of("softness", 0.1, "Added to the length.").where("above 0", x -> x > 0)
 * }</pre>
 */
public final class Hyperparameter<T> {
  private final String name;
  private final T usual;
  private final String help;
  private final String expected;
  private final Predicate<T> test;
  private final boolean trainingOnly;

  /** The values of the hyperparameters that a spec declared. */
  public interface Values {
    /** Returns the value that the run was given, or else the default. */
    <T> T get(Hyperparameter<T> option);
  }

  private Hyperparameter(
      String name, T usual, String help, String expected, Predicate<T> test, boolean trainingOnly) {
    this.name = name;
    this.usual = usual;
    this.help = help;
    this.expected = expected;
    this.test = test;
    this.trainingOnly = trainingOnly;
  }

  /**
   * Declares an option.
   *
   * @param name lower-case letters, digits and dashes
   * @param usual the default, which fixes the type: a Double, Integer, Boolean or String
   */
  public static <T> Hyperparameter<T> of(String name, T usual, String help) {
    return new Hyperparameter<>(name, usual, help, "", value -> true, false);
  }

  /** Takes only the values that pass a test. The words complete "must be …". */
  public Hyperparameter<T> where(String expected, Predicate<T> test) {
    return new Hyperparameter<>(name, usual, help, expected, test, trainingOnly);
  }

  /** Says that testing does not depend on the option, so that {@code eval} refuses it. */
  public Hyperparameter<T> trainingOnly() {
    return new Hyperparameter<>(name, usual, help, expected, test, true);
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns the default. */
  public T usual() {
    return usual;
  }

  /** Returns what it does. */
  public String help() {
    return help;
  }

  /** Returns the words for the values that it takes; empty if it takes all of its type. */
  public String expected() {
    return expected;
  }

  /** Tells whether it takes a value. */
  public boolean accepts(T value) {
    return test.test(value);
  }

  /** Tells whether only training depends on it. */
  public boolean isTrainingOnly() {
    return trainingOnly;
  }
}
