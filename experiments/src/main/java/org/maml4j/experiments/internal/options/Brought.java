package org.maml4j.experiments.internal.options;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A default that one choice brings for a later option, and that depends on the options before that
 * one. Where the rule gives nothing, the next choice's default applies.
 */
public record Brought(String text, Function<Settings, Optional<?>> rule) {
  /** A fixed value, under a condition. */
  public static Brought when(Predicate<Settings> holds, Object value) {
    return new Brought(value.toString(), s -> Optional.of(value).filter(v -> holds.test(s)));
  }

  @Override
  public String toString() {
    return text;
  }
}
