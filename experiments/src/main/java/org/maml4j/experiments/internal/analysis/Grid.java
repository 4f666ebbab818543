package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.ReservedNames;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.SweepFile;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.OwnOptions;

/** Options with several values each, and all their combinations. */
public final class Grid {
  static final int MOST_RUNS = 10_000;
  private static final String VALUE = "\\s*+(?:\\[([^\\[\\]]*+)\\]\\s*+|([^,\\[\\]]++))";
  private static final Pattern NEXT = Pattern.compile(VALUE + "(,(?!$)|$)");

  private Grid() {}

  /**
   * Reads axes such as {@code seed=1,2,3}. Brackets hold a value with commas of its own, as in
   * {@code betas=[0.9,0.999],[0.5,0.9]}; empty ones leave the option unset.
   */
  public static Map<String, List<Object>> parse(List<String> axes) {
    Map<String, List<Object>> grid = new LinkedHashMap<>();
    for (String axis : axes) {
      String[] parts = axis.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank()) {
        throw malformed(axis);
      }
      String name = parts[0].strip().replaceFirst("^--", "").replace('_', '-');
      if (grid.put(name, values(axis, parts[1])) != null) {
        throw new InputException(
            "--grid names " + name + " twice. Give all its values at once, with commas.");
      }
    }
    return grid;
  }

  private static List<Object> values(String axis, String text) {
    List<Object> values = new ArrayList<>();
    Matcher next = NEXT.matcher(text);
    do {
      if (!next.lookingAt()) {
        throw malformed(axis);
      }
      String value = Objects.requireNonNullElse(next.group(1), next.group(2)).strip();
      values.add(value.isEmpty() ? List.of() : value);
    } while (next.region(next.end(), text.length()).regionStart() < text.length());
    return values;
  }

  private static InputException malformed(String axis) {
    return new InputException(
        "--grid is \"%s\", but must be like seed=1,2,3, or betas=[0.9,0.999],[0.5,0.9] for lists."
            .formatted(axis));
  }

  /** A method's own options, and a value for each axis. */
  record Combination(Config method, Map<String, Object> values) {
    /** Returns what sets this run apart, with the algorithm first. */
    Map<String, Object> shown() {
      Map<String, Object> own = Assignments.spread(method.toMap());
      Map<String, Object> shown = new LinkedHashMap<>();
      Optional.ofNullable(own.get("algorithm")).ifPresent(name -> shown.put("algorithm", name));
      shown.putAll(own);
      shown.putAll(values);
      return shown;
    }
  }

  /** Returns a method on the grid. Its own value or axis replaces the shared axis of that name. */
  static List<Combination> combinations(SweepFile file, SweepFile method) {
    if (file.grid().containsKey("algorithm")) {
      throw new InputException("The file lists the methods. Leave algorithm out of the grid.");
    }
    Map<String, List<Object>> axes = new LinkedHashMap<>(file.grid());
    axes.keySet().removeAll(Assignments.spread(method.options().toMap()).keySet());
    axes.putAll(method.grid());
    List<Map<String, Object>> points = axes.isEmpty() ? List.of(Map.of()) : combinations(axes);
    return points.stream().map(point -> new Combination(method.options(), point)).toList();
  }

  static InputException tooMany() {
    return new InputException(
        "The grid has more than " + MOST_RUNS + " combinations. Split it into smaller sweeps.");
  }

  /** Returns a value for each axis, in every way. The last axis changes fastest. */
  static List<Map<String, Object>> combinations(Map<String, ? extends List<?>> axes) {
    if (axes.isEmpty() || axes.values().stream().anyMatch(List::isEmpty)) {
      throw new InputException("A sweep needs options with values, as in --grid seed=1,2,3.");
    }
    List<Map<String, Object>> points = List.of(Map.of());
    for (Map.Entry<String, ? extends List<?>> axis : axes.entrySet()) {
      if ((long) points.size() * axis.getValue().size() > MOST_RUNS) {
        throw tooMany();
      }
      List<Map<String, Object>> longer = new ArrayList<>();
      for (Map<String, Object> point : points) {
        for (Object value : axis.getValue()) {
          Map<String, Object> next = new LinkedHashMap<>(point);
          next.put(axis.getKey(), value);
          longer.add(next);
        }
      }
      points = longer;
    }
    return points;
  }

  /** Sets a combination on top of a config. This alone decides what an axis's name may be. */
  static Config apply(Config base, Map<String, Object> point) {
    Config config = base;
    Map<String, Object> others = new LinkedHashMap<>();
    for (Map.Entry<String, Object> option : point.entrySet()) {
      boolean unset = option.getValue().equals(List.of());
      boolean pluginsMay =
          OwnOptions.isFlag(option.getKey()) || !ReservedNames.ofOption(option.getKey());
      if (!Options.has(option.getKey()) || (pluginsMay && !unset)) {
        others.put(option.getKey(), option.getValue());
      } else if (unset) {
        config = config.without(option.getKey());
      } else {
        config = config.with(option.getKey(), option.getValue());
      }
    }
    for (Map.Entry<String, Object> option : others.entrySet()) {
      Object earlier = config.toMap().get(Assignments.OPTION);
      config =
          OwnOptions.declare(config, option.getKey())
              ? config.with(
                  Assignments.OPTION,
                  Assignments.stack(earlier, List.of(option.getKey() + "=" + option.getValue())))
              : config.with(option.getKey(), option.getValue());
    }
    return config;
  }
}
