package org.maml4j.experiments.internal.options;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;

/**
 * The values that an option takes. They are numbers, text, booleans or lists of those, so JSON
 * holds them as they are.
 *
 * @param label stands for the value in the help, such as {@code N}
 * @param expected completes "must be …"
 * @param parser gives nothing for text that is not such a value
 */
public record Kind<T>(
    String label, String expected, Arity arity, Function<String, Optional<T>> parser) {

  /** Leaves room below the largest float32: libtorch refuses a factor that overflows. */
  private static final double LARGEST = 1e30;

  /** How many words follow the option on a command line. */
  public enum Arity {
    FLAG,
    ONE,
    MANY,
    /** One, each time that the option is given. */
    REPEATED
  }

  /** Whole numbers within limits, both included. */
  public static Kind<Integer> count(int least, int most) {
    return one(
        "N",
        "a whole number from " + least + " to " + most,
        text -> whole(text).filter(n -> n >= least && n <= most).map(Long::intValue));
  }

  /** Whole numbers from a lower limit. */
  public static Kind<Integer> count(int least) {
    return count(least, 1_000_000_000);
  }

  /** Any 64-bit number. */
  public static Kind<Long> seed() {
    return one("N", "a whole number that fits 64 bits", Kind::whole);
  }

  /** Finite numbers. */
  public static Kind<Double> number() {
    return real("a number", x -> true);
  }

  /** Finite numbers from 0. */
  public static Kind<Double> nonNegative() {
    return real("a number from 0 to 1e30", x -> x >= 0 && x <= LARGEST);
  }

  /** Finite numbers above 0. */
  public static Kind<Double> positive() {
    return real("a number above 0, up to 1e30", x -> x > 0 && x <= LARGEST);
  }

  /** Numbers from 0 up to, but not including, 1. */
  public static Kind<Double> fraction() {
    return real("a number that is at least 0 and below 1", x -> x >= 0 && x < 1);
  }

  /** Present or absent on a command line; true or false elsewhere. */
  public static Kind<Boolean> flag() {
    Function<String, Optional<String>> word = oneOf(List.of("true", "false")).parser();
    return new Kind<>(
        "BOOL", "true or false", Arity.FLAG, word.andThen(w -> w.map("true"::equals)));
  }

  /** Any text that is not blank. */
  public static Kind<String> text(String label) {
    return one(label, "some text", text -> Optional.of(text).filter(t -> !t.isBlank()));
  }

  /** The name of a file or folder, which need not exist. */
  public static Kind<String> path(String label) {
    return text(label).where("a path that this system can name", Kind::isPath);
  }

  /** Any name, in lower case however it was written. */
  public static Kind<String> word() {
    return one(
        "NAME",
        "a name",
        text -> Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(t -> !t.isEmpty()));
  }

  /** A name as for {@link #word}, or a path as it was written. */
  public static Kind<String> wordOrPath(Predicate<String> isPath) {
    Kind<String> word = word();
    return one(
        "NAME", "a name", text -> isPath.test(text) ? Optional.of(text) : word.parser.apply(text));
  }

  /** One of some lower-case words, written in any case. */
  public static Kind<String> oneOf(Collection<String> words) {
    return one(
        "NAME",
        "one of " + String.join(", ", words),
        text -> Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(words::contains));
  }

  /** The values of a hyperparameter. */
  @SuppressWarnings("unchecked") // The default's class is T.
  public static <T> Kind<T> of(Hyperparameter<T> option) {
    Object usual = option.usual();
    Kind<?> all;
    if (usual instanceof Integer) {
      all = count(Integer.MIN_VALUE, Integer.MAX_VALUE);
    } else if (usual instanceof Double) {
      all = number();
    } else if (usual instanceof Boolean) {
      all = flag();
    } else if (usual instanceof String) {
      all = one("TEXT", "some text", Optional::of);
    } else {
      throw new InputException(
          "The option %s has the default %s. Make that a Double, Integer, Boolean or String."
              .formatted(option.name(), usual));
    }
    return ((Kind<T>) all)
        .where(option.expected().isEmpty() ? all.expected : option.expected(), option::accepts);
  }

  /** One or more of these values, with commas between them. */
  public Kind<List<T>> list(String label) {
    return new Kind<>(
        label,
        "a list with commas between its items",
        Arity.MANY,
        text -> {
          List<Optional<T>> items =
              Stream.of(text.split(",", -1)).map(String::strip).map(parser).toList();
          return items.stream().allMatch(Optional::isPresent)
              ? Optional.of(items.stream().map(Optional::orElseThrow).toList())
              : Optional.empty();
        });
  }

  /** A list whose items each follow the option's name on a command line. */
  public Kind<List<T>> repeated() {
    return new Kind<>(label, expected, Arity.REPEATED, list(label).parser());
  }

  /** Tells whether a value has items. */
  public boolean isList() {
    return arity == Arity.MANY || arity == Arity.REPEATED;
  }

  /** Those of these values that pass a test. */
  public Kind<T> where(String expected, Predicate<T> test) {
    return new Kind<>(label, expected, arity, text -> parser.apply(text).filter(test));
  }

  /** Converts what was given for the option of that name, or says what it must be. */
  public T parse(String name, Object value) {
    String text =
        value instanceof Collection<?> items
            ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
            : value.toString();
    return parser
        .apply(text)
        .orElseThrow(
            () ->
                new InputException(
                    "--%s is \"%s\", but must be %s.%s"
                        .formatted(name, text, expected, hint(text))));
  }

  private String hint(String text) {
    return arity == Arity.ONE && text.matches("-?\\d+,[\\d,eE+-]+")
        ? " Write one number, with a point for decimals and no commas."
        : "";
  }

  private static <T> Kind<T> one(
      String label, String expected, Function<String, Optional<T>> parser) {
    return new Kind<>(label, expected, Arity.ONE, parser);
  }

  private static Kind<Double> real(String expected, Predicate<Double> test) {
    return one(
        "X",
        expected,
        text -> decimal(text).map(BigDecimal::doubleValue).filter(Double::isFinite).filter(test));
  }

  private static Optional<BigDecimal> decimal(String text) {
    try {
      return Optional.of(new BigDecimal(text.strip()));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static Optional<Long> whole(String text) {
    try {
      return decimal(text).map(BigDecimal::longValueExact);
    } catch (ArithmeticException e) {
      return Optional.empty();
    }
  }

  private static boolean isPath(String text) {
    try {
      return !Path.of(text).toString().isEmpty();
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
