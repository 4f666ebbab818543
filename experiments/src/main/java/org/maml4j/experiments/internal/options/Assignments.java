package org.maml4j.experiments.internal.options;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.spec.Hyperparameter;

/** The lists of {@code NAME=VALUE} in which plugins' options travel. A later item wins. */
public final class Assignments {
  /** The option that holds them. */
  public static final String OPTION = "set";

  private Assignments() {}

  /** Reads such a list, or nothing. */
  public static Map<String, String> read(@Nullable Object list) {
    Map<String, String> values = new TreeMap<>();
    if (list instanceof Collection<?> items) {
      for (Object item : items) {
        String[] parts = item.toString().split("=", 2);
        values.put(parts[0].strip().replace('_', '-'), parts[parts.length - 1].strip());
      }
    }
    return values;
  }

  /** Returns one list on top of another, either of which may be absent. */
  public static List<String> stack(@Nullable Object base, @Nullable Object top) {
    Map<String, String> values = read(base);
    values.putAll(read(top));
    return values.entrySet().stream().map(Object::toString).toList();
  }

  /** Gives each declared option its value, in one spelling for each value. */
  public static List<String> complete(
      Map<String, Hyperparameter<?>> declared, Map<String, String> given) {
    for (String name : given.keySet()) {
      if (!declared.containsKey(name)) {
        throw new InputException(
            "--set %s: no plugin of this run has that option. %s"
                .formatted(
                    name,
                    declared.isEmpty()
                        ? "Leave it out, or choose the plugin with --algorithm, --model or"
                            + " --dataset."
                        : "They have: " + String.join(", ", declared.keySet()) + "."));
      }
    }
    return declared.values().stream()
        .map(option -> option.name() + "=" + spell(option, given.get(option.name())))
        .sorted()
        .toList();
  }

  private static String spell(Hyperparameter<?> option, @Nullable String given) {
    Object value =
        Kind.of(option).parse(OPTION + " " + option.name(), given == null ? option.usual() : given);
    if (value instanceof Double number) {
      return new BigDecimal(number).round(new MathContext(15)).stripTrailingZeros().toPlainString();
    } else if (value.toString().contains(",")) {
      throw new InputException(
          "The option %s is \"%s\", but cannot hold a comma.".formatted(option.name(), value));
    }
    return value.toString();
  }

  /** Returns options with each assignment as an option of its own, for tables. */
  public static Map<String, Object> spread(Map<String, Object> options) {
    Map<String, Object> spread = new LinkedHashMap<>(options);
    read(spread.remove(OPTION))
        .forEach(
            (name, text) ->
                spread.put(
                    name, Kind.number().parser().apply(text).map(Object.class::cast).orElse(text)));
    return spread;
  }
}
