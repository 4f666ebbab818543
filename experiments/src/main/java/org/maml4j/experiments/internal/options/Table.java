package org.maml4j.experiments.internal.options;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Things that an option picks by name, each of which may bring defaults for other options. */
public final class Table<E> {
  private final Map<String, E> entries = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> defaults = new HashMap<>();
  private @Nullable BiConsumer<Settings, Table<E>> extension;

  /** Adds an entry, with the defaults that it brings by option name: values or {@link Brought}. */
  public Table<E> add(String name, E entry, Map<String, Object> brought) {
    entries.put(name, entry);
    defaults.put(name, brought);
    return this;
  }

  /** Lets earlier options add entries, which is asked only for a name that is not built in. */
  public Table<E> extendedBy(BiConsumer<Settings, Table<E>> extension) {
    this.extension = extension;
    return this;
  }

  /** Starts the declaration of the option that picks an entry. */
  public Option.Builder<String> option(String name, String help) {
    String choices = help + ": " + String.join(", ", entries.keySet());
    if (extension == null) {
      return Option.of(name, Kind.oneOf(entries.keySet()), choices + ".")
          .brings((choice, earlier) -> defaults.getOrDefault(choice, Map.of()));
    }
    return Option.of(name, Kind.word(), choices + ", or a plugin's.")
        .refinedBy((choice, earlier) -> choice.map(c -> known(c, earlier).parse(name, c)))
        .brings(
            (choice, earlier) -> having(choice, earlier).defaults.getOrDefault(choice, Map.of()));
  }

  private Kind<String> known(String name, Settings settings) {
    Kind<String> names = Kind.oneOf(having(name, settings).entries.keySet());
    return names.where(names.expected() + ", or come from a --plugin", any -> true);
  }

  private Table<E> having(String name, Settings settings) {
    if (extension == null || entries.containsKey(name)) {
      return this;
    }
    Table<E> all = new Table<>();
    all.entries.putAll(entries);
    extension.accept(settings, all);
    return all;
  }

  /** Returns the entry that an option picks. */
  public E get(Settings settings, Option<String> option) {
    String name = settings.get(option);
    return Objects.requireNonNull(having(name, settings).entries.get(name), name);
  }

  /** Returns an entry, unless it would have to come from a plugin. */
  public Optional<E> builtIn(String name) {
    return Optional.ofNullable(entries.get(name));
  }

  /** Says which entries bring a default for an option, such as {@code 64 for omniglot-fc}. */
  public List<String> describeDefaults(Option<?> option) {
    Map<String, List<String>> namesByValue = new LinkedHashMap<>();
    for (String name : entries.keySet()) {
      Object value = defaults.getOrDefault(name, Map.of()).get(option.name());
      if (value != null) {
        namesByValue.computeIfAbsent(value.toString(), v -> new ArrayList<>()).add(name);
      }
    }
    return namesByValue.entrySet().stream()
        .map(each -> each.getKey() + " for " + String.join(", ", each.getValue()))
        .toList();
  }
}
