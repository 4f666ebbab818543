package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.SweepFile;
import org.maml4j.experiments.internal.options.UnusedOptionException;
import org.maml4j.experiments.internal.resolve.RunSpec;

/** Gives each method of a comparison those shared options and axes that have an effect on it. */
final class SharedOptions {
  private final Config shared;
  private final Map<String, Set<Object>> spared = new TreeMap<>();
  private final Map<String, InputException> unused = new TreeMap<>();
  private final Set<String> used = new HashSet<>();

  private SharedOptions(Config shared) {
    this.shared = shared;
  }

  /** Returns each run's config. A shared option that no method takes is refused. */
  static List<Map.Entry<Grid.Combination, Config>> apply(SweepFile file, Consumer<String> warn) {
    SharedOptions all = new SharedOptions(file.options());
    List<Map.Entry<Grid.Combination, Config>> runs = new ArrayList<>();
    for (SweepFile method : file.methods()) {
      if (method.options().toMap().containsKey("backend")) {
        throw new InputException("A sweep has one backend. Give it at the file's top level.");
      }
      // Without an axis that it has no use for, several of a method's combinations are one.
      Grid.combinations(file, method).stream()
          .map(point -> all.fitted(point, method))
          .distinct()
          .forEach(runs::add);
    }
    if (runs.size() > Grid.MOST_RUNS) {
      throw Grid.tooMany();
    }
    all.unused.keySet().removeAll(all.used);
    if (!all.unused.isEmpty()) {
      throw all.unused.values().iterator().next();
    }
    all.spared.forEach(
        (option, methods) ->
            warn.accept(
                "--%s has no effect on %s, so it is left out there."
                    .formatted(option, Columns.text(methods))));
    return runs;
  }

  private Map.Entry<Grid.Combination, Config> fitted(Grid.Combination point, SweepFile method) {
    Map<String, Object> own = method.options().toMap();
    Map<String, Object> options = new LinkedHashMap<>(shared.toMap());
    options.putAll(own);
    options.computeIfPresent(
        Assignments.OPTION, (name, top) -> Assignments.stack(shared.toMap().get(name), top));
    Map<String, Object> values = new LinkedHashMap<>(point.values());
    while (true) {
      try {
        RunSpec.of(Grid.apply(Config.of(options), values));
      } catch (UnusedOptionException e) {
        String name = e.option();
        boolean present = options.containsKey(name) || values.containsKey(name);
        if (present && !own.containsKey(name) && !method.grid().containsKey(name)) {
          options.remove(name);
          values.remove(name);
          unused.put(name, e);
          spared.computeIfAbsent(name, any -> new LinkedHashSet<>()).add(own.get("algorithm"));
          continue;
        }
      } catch (InputException reportedWithItsRun) {
        // The sweep's own check says which run it concerns.
      }
      used.addAll(options.keySet());
      used.addAll(values.keySet());
      return Map.entry(new Grid.Combination(point.method(), values), Config.of(options));
    }
  }
}
