package org.maml4j.experiments.internal.options;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One option, declared once for the command line, configs, signatures and the manual.
 *
 * <p>An option that enters the signature and is added to a released version must leave old
 * signatures alone: either it has no value for the old behaviour, or it names that behaviour's
 * value with {@link Builder#neutral}.
 */
public final class Option<T> {
  private final String name;
  private final Kind<T> kind;
  private final String help;
  private final Group group;
  private final Role role;
  private final List<Mark> marks;
  private final String defaultText;
  private final Function<Settings, Optional<T>> fallback;
  private final @Nullable T neutral;
  private final @Nullable Condition condition;
  private final BiFunction<T, Settings, Defaults> brings;
  private final BiFunction<Optional<T>, Settings, Optional<T>> refine;

  /** Other defaults, by option, which may depend on the options before that one. */
  public interface Defaults {
    /** Leaves each option its own. */
    Defaults NONE = (option, earlier) -> Optional.empty();

    /** Returns an option's default, or nothing if the next source of defaults is to decide. */
    Optional<?> of(String option, Settings earlier);
  }

  /**
   * When an option has an effect.
   *
   * @param need completes "It needs …"
   * @param strict whether giving the option otherwise is an error
   */
  record Condition(String need, Predicate<Settings> holds, boolean strict) {}

  private Option(Builder<T> builder, Group group, Role role, List<Mark> marks) {
    this.name = builder.name;
    this.kind = builder.kind;
    this.help = builder.help;
    this.group = group;
    this.role = role;
    this.marks = marks;
    this.defaultText = builder.defaultText;
    this.fallback = builder.fallback;
    this.neutral = builder.neutral;
    this.condition = builder.condition;
    this.brings = builder.brings;
    this.refine = builder.refine;
  }

  /** Starts a declaration. The name has no leading dashes; the help is whole sentences. */
  public static <T> Builder<T> of(String name, Kind<T> kind, String help) {
    return new Builder<>(name, kind, help);
  }

  /** Returns the name, such as {@code meta-lr}. */
  public String name() {
    return name;
  }

  /** Returns the values that it takes. */
  public Kind<T> kind() {
    return kind;
  }

  /** Returns what it does, and what it needs to have an effect. */
  public String help() {
    return condition == null ? help : help + " Needs " + condition.need() + ".";
  }

  /** Returns the heading to list it under. */
  public Group group() {
    return group;
  }

  /** Returns what it has to do with a run's identity. */
  public Role role() {
    return role;
  }

  /** Tells whether it has a mark. */
  public boolean is(Mark mark) {
    return marks.contains(mark);
  }

  /** Returns the default in words; empty if there is none. */
  public String defaultText() {
    return defaultText;
  }

  /** Tells whether this value stays out of signatures. */
  public boolean isNeutral(Object value) {
    return value.equals(neutral);
  }

  /** Checks and converts text, a number, a path or a collection of those. */
  public T parse(Object value) {
    return kind.parse(name, value);
  }

  /** Returns the value, given the options before this one; nothing if it has no effect. */
  Optional<T> resolve(@Nullable Object given, List<Defaults> brought, Settings earlier) {
    if (condition != null && !condition.holds().test(earlier)) {
      if (given != null && condition.strict()) {
        throw new UnusedOptionException(
            name, ": it needs %s. Leave it out, or change that.".formatted(condition.need()));
      }
      return Optional.empty();
    }
    Optional<T> value =
        Stream.concat(
                Stream.ofNullable(given),
                brought.stream().flatMap(rule -> rule.of(name, earlier).stream()))
            .findFirst()
            .map(this::parse);
    return refine.apply(value.or(() -> fallback.apply(earlier)), earlier);
  }

  Defaults defaultsBroughtBy(T value, Settings earlier) {
    return brings.apply(value, earlier);
  }

  /** Completes a declaration. Functions of settings see the options that are listed earlier. */
  public static final class Builder<T> {
    private final String name;
    private final Kind<T> kind;
    private final String help;
    private String defaultText = "";
    private Function<Settings, Optional<T>> fallback = settings -> Optional.empty();
    private @Nullable T neutral;
    private @Nullable Condition condition;
    private BiFunction<T, Settings, Defaults> brings = (value, earlier) -> Defaults.NONE;
    private BiFunction<Optional<T>, Settings, Optional<T>> refine = (value, earlier) -> value;

    private Builder(String name, Kind<T> kind, String help) {
      this.name = name;
      this.kind = kind;
      this.help = help;
    }

    /** Sets a fixed default. */
    public Builder<T> orElse(T value) {
      return orElse(value.toString(), settings -> value);
    }

    /** Takes another option's value by default. */
    public Builder<T> orElse(Option<T> other) {
      return orElse("as --" + other.name, settings -> settings.get(other));
    }

    /** Sets a default that depends on other options, with words for it. */
    public Builder<T> orElse(String text, Function<Settings, T> rule) {
      fallback = rule.andThen(Optional::of);
      return defaultText(text);
    }

    /** Describes a default that is decided elsewhere. */
    public Builder<T> defaultText(String text) {
      defaultText = text;
      return this;
    }

    /** Names the value that stays out of signatures. Unlike a default, it may never change. */
    public Builder<T> neutral(T value) {
      neutral = value;
      return this;
    }

    /** Unless the condition holds, the option has no value, and giving it is an error. */
    public Builder<T> needs(String need, Predicate<Settings> holds) {
      condition = new Condition(need, holds, true);
      return this;
    }

    /** Unless the condition holds, the option has no value, even if it is given. */
    public Builder<T> ignoredWithout(String need, Predicate<Settings> holds) {
      condition = new Condition(need, holds, false);
      return this;
    }

    /** Lets a value replace the defaults of later options, by name. The first to do so wins. */
    public Builder<T> brings(BiFunction<T, Settings, Defaults> defaults) {
      brings = defaults;
      return this;
    }

    /** Checks or completes the value, in the light of earlier options. */
    public Builder<T> refinedBy(BiFunction<Optional<T>, Settings, Optional<T>> rule) {
      refine = rule;
      return this;
    }

    /** Ends the declaration. */
    public Option<T> in(Group group, Role role, Mark... marks) {
      return new Option<>(this, group, role, List.of(marks));
    }
  }
}
