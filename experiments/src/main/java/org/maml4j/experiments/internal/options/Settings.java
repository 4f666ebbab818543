package org.maml4j.experiments.internal.options;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The value of every option that has one: given, or else by default. */
public final class Settings {
  private final Map<Option<?>, Optional<?>> values = new LinkedHashMap<>();

  private final Map<String, Object> given;
  private final Map<String, Object> defaults;

  private Settings(Map<String, Object> given, Map<String, Object> defaults) {
    this.given = given;
    this.defaults = defaults;
  }

  /** Resolves options in order, from the values that were given by name. */
  public static Settings resolve(List<Option<?>> options, Map<String, Object> given) {
    return resolve(options, given, Map.of());
  }

  /** Resolves options, with some defaults replaced. */
  public static Settings resolve(
      List<Option<?>> options, Map<String, Object> given, Map<String, Object> defaults) {
    Settings settings = new Settings(given, defaults);
    List<Option.Defaults> brought = new ArrayList<>();
    brought.add((name, earlier) -> Optional.ofNullable(defaults.get(name)));
    options.forEach(option -> settings.add(option, given, brought));
    return settings;
  }

  private <T> void add(Option<T> option, Map<String, Object> given, List<Option.Defaults> brought) {
    Optional<T> value = option.resolve(given.get(option.name()), brought, this);
    values.put(option, value);
    value
        .map(chosen -> option.defaultsBroughtBy(chosen, this))
        .filter(defaults -> !defaults.equals(Option.Defaults.NONE))
        .ifPresent(brought::add);
  }

  /** Returns an option's value, or nothing if it has none or no effect. */
  @SuppressWarnings("unchecked") // Only an option's own values are stored under it.
  public <T> Optional<T> find(Option<T> option) {
    Optional<?> value = values.get(option);
    if (value == null) {
      throw new IllegalStateException(option.name() + " must be listed before its dependants.");
    }
    return (Optional<T>) value;
  }

  /**
   * Returns what was given for any option, resolved yet or not, or else what replaced its default.
   */
  public Optional<Object> raw(String name) {
    return Optional.ofNullable(given.getOrDefault(name, defaults.get(name)));
  }

  /** Returns the value of an option that has one. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(() -> new IllegalStateException(option.name() + " has no value."));
  }

  /** Returns these settings with one value replaced, and no other resolved again. */
  public <T> Settings with(Option<T> option, T value) {
    Settings copy = new Settings(given, defaults);
    copy.values.putAll(values);
    copy.values.put(option, Optional.of(value));
    return copy;
  }

  /** Returns the values by name, as JSON can hold them. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    values.forEach((option, value) -> value.ifPresent(v -> map.put(option.name(), v)));
    return map;
  }

  /** Returns the values that enter a signature, sorted by name. */
  public Map<String, Object> signed() {
    Map<String, Object> map = new TreeMap<>();
    values.forEach(
        (option, value) ->
            value
                .filter(v -> option.role() == Role.SIGNATURE && !option.isNeutral(v))
                .ifPresent(v -> map.put(option.name(), v)));
    return map;
  }
}
