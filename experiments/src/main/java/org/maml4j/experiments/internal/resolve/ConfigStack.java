package org.maml4j.experiments.internal.resolve;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;

/** Combines options from several sources. */
public final class ConfigStack {
  private ConfigStack() {}

  /**
   * Returns {@code top} over {@code base}, less the base's options that the top deprives of effect.
   */
  public static Config stack(Config base, Config top) {
    // A base that is wrong by itself is kept whole, so that the mistake is reported.
    boolean sound = resolves(base.toMap());
    Map<String, Object> stacked = new LinkedHashMap<>();
    for (Option<?> option : Options.all()) {
      String name = option.name();
      Object value = top.toMap().getOrDefault(name, base.toMap().get(name));
      if (name.equals(Assignments.OPTION) && sound && resolves(stacked)) {
        // Each of the base's counts, unless its plugin has been replaced.
        List<String> kept =
            OwnOptions.known(base.toMap().get(name), Settings.resolve(Options.all(), stacked));
        put(stacked, name, Assignments.stack(kept, top.toMap().get(name)));
      } else if (name.equals(Assignments.OPTION)) {
        put(stacked, name, Assignments.stack(base.toMap().get(name), top.toMap().get(name)));
      } else if (value != null) {
        boolean resolvedBefore = resolves(stacked);
        stacked.put(name, value);
        if (sound && resolvedBefore && !top.toMap().containsKey(name) && !resolves(stacked)) {
          stacked.remove(name);
        }
      }
    }
    return Config.of(stacked);
  }

  private static void put(Map<String, Object> options, String name, List<String> items) {
    if (!items.isEmpty()) {
      options.put(name, items);
    }
  }

  private static boolean resolves(Map<String, Object> given) {
    try {
      Settings.resolve(Options.all(), given);
      return true;
    } catch (InputException noEffect) {
      return false;
    }
  }

  /**
   * Returns the fewest options that lead to a stored run: those that it was given, and those whose
   * default has changed since or was replaced, as Omniglot is by glyphs.
   */
  static Config ofRun(Config given, Config resolved) {
    Map<String, Object> options = new LinkedHashMap<>(given.toMap());

    if (!resolves(options)) {
      // As when its plugin has moved. What is set on top may mend that.
      return Config.of(options);
    }
    for (Option<?> option : Options.all()) {
      Object stored = resolved.toMap().get(option.name());
      Object today = Settings.resolve(Options.all(), options).toMap().get(option.name());
      boolean matters = option.role() != Role.PLAN && option.role() != Role.ENVIRONMENT;
      if (matters && stored != null && !Objects.equals(stored, today)) {
        options.put(option.name(), stored);
      }
    }
    return Config.of(options);
  }
}
