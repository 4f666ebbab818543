package org.maml4j.experiments.internal.options;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Things that an option picks by name, each of which may bring defaults for other options. */
public final class Table<E> {
  private final Map<String, E> entries = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> defaults = new HashMap<>();

  /** Adds an entry, with the defaults that it brings by option name. */
  public Table<E> add(String name, E entry, Map<String, Object> brought) {
    entries.put(name, entry);
    defaults.put(name, brought);
    return this;
  }

  /** Starts the declaration of the option that picks an entry. */
  public Option.Builder<String> option(String name, String help) {
    String choices = help + ": " + String.join(", ", entries.keySet()) + ".";
    return Option.of(name, Kind.oneOf(entries.keySet()), choices)
        .brings(choice -> defaults.getOrDefault(choice, Map.of()));
  }

  /** Returns the entry for a value of that option. */
  public E get(String name) {
    return Objects.requireNonNull(entries.get(name), name);
  }

  /** Says which entries bring a default for an option, such as {@code 64 for omniglot-fc}. */
  public List<String> describeDefaults(Option<?> option) {
    List<String> phrases = new ArrayList<>();
    for (String name : entries.keySet()) {
      Object value = defaults.getOrDefault(name, Map.of()).get(option.name());
      if (value != null) {
        phrases.add(value + " for " + name);
      }
    }
    return phrases;
  }
}
