package org.maml4j.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.spec.MethodSpec;

/** Stacks the sources of options, and remembers which gave each of those that were not typed. */
final class Sources {
  static final String OTHER_ALGORITHM = "The preset is for another algorithm";

  private static final String PRESET = "--preset ";

  private final Map<String, String> origins = new HashMap<>();
  private final List<String> empty = new ArrayList<>();
  private Config stacked = Config.defaults();

  /** Puts a preset on top. */
  void addPreset(String name) {
    add(PRESET + name, Config.preset(name));
  }

  /** Puts options on top, under the words that brought them. */
  void add(String words, Config config) {
    if (config.toMap().isEmpty()) {
      empty.add(words);
    }
    stacked = stacked.with(config);
    config.toMap().keySet().forEach(name -> origins.put(name, words));
  }

  /** Takes it as meant if the file sets no option, as when it only lists methods. */
  void expectNoOptions() {
    empty.clear();
  }

  /** Returns all options, with the typed ones on top. */
  Config under(Config typed) {
    stacked = stacked.with(typed);
    origins.keySet().removeAll(typed.toMap().keySet());
    origins.keySet().retainAll(stacked.toMap().keySet());
    return stacked;
  }

  /** Says where an option came from, if a source gave it. */
  Optional<String> describe(String name) {
    return Optional.ofNullable(origins.get(name))
        .map(words -> "%s comes from %s.".formatted(spell(name, stacked), words));
  }

  /** Warns of sources that do something else than the user may think. */
  void warn(Config config, Listener listener) {
    empty.forEach(
        words -> listener.warn(words + " sets no option. Check that the file was saved."));
    warnOfPreset(config, listener);
  }

  /** A preset's values are for its own algorithm, and may undo what makes another one work. */
  private void warnOfPreset(Config config, Listener listener) {
    Object algorithm = config.toMap().get("algorithm");
    Set<String> preferred =
        Catalog.find(MethodSpec.class, String.valueOf(algorithm))
            .filter(spec -> !isFromPreset("algorithm"))
            .map(spec -> spec.defaults().keySet())
            .orElse(Set.of());
    List<String> replaced = new ArrayList<>();
    for (String name : preferred.stream().filter(this::isFromPreset).toList()) {
      Object usual = config.without(name).resolved().toMap().get(name);
      if (!Objects.equals(usual, config.toMap().get(name))) {
        replaced.add(spell(name, config) + " instead of " + usual);
      }
    }
    if (!replaced.isEmpty()) {
      listener.warn(
          "%s, and replaces defaults of %s: %s. Give those options to choose."
              .formatted(OTHER_ALGORITHM, algorithm, String.join(", ", replaced)));
    }
  }

  private boolean isFromPreset(String name) {
    return origins.getOrDefault(name, "").startsWith(PRESET);
  }

  private static String spell(String name, Config config) {
    Object value = config.toMap().get(name);
    return "--%s %s"
        .formatted(
            name,
            value instanceof List<?> items
                ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
                : value);
  }
}
