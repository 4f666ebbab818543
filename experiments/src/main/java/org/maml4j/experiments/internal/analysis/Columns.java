package org.maml4j.experiments.internal.analysis;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the options that tell runs apart, and puts their values into words. */
public final class Columns {
  private Columns() {}

  /**
   * Names the options that differ. A default that only follows another column, as {@code queries}
   * follows {@code shots}, is left out.
   */
  public static List<String> of(List<StoredRun> runs) {
    List<Map<String, Object>> settings = runs.stream().map(StoredRun::setting).toList();
    List<String> differing = differing(settings);
    List<String> shown = new ArrayList<>(differing);
    shown.removeIf(
        name ->
            name.equals(StoredRun.SEED) || runs.stream().noneMatch(r -> r.given().contains(name)));
    for (String name : differing) {
      long before = kinds(settings, shown);
      shown.add(name);
      if (name.equals(StoredRun.SEED) || kinds(settings, shown) == before) {
        shown.remove(shown.size() - 1);
      }
    }
    if (differing.contains(StoredRun.SEED)) {
      shown.add(StoredRun.SEED);
    }
    return shown;
  }

  /** Names the keys whose values are not the same in all maps. */
  public static List<String> differing(List<Map<String, Object>> maps) {
    return maps.stream()
        .flatMap(map -> map.keySet().stream())
        .distinct()
        .filter(name -> kinds(maps, List.of(name)) > 1)
        .toList();
  }

  private static long kinds(List<Map<String, Object>> maps, List<String> names) {
    return maps.stream().map(map -> pick(map, names)).distinct().count();
  }

  static Map<String, @Nullable Object> pick(Map<String, Object> values, List<String> names) {
    Map<String, @Nullable Object> picked = new LinkedHashMap<>();
    names.forEach(name -> picked.put(name, values.get(name)));
    return picked;
  }

  /** Returns some values in words. */
  public static List<String> cells(Map<String, Object> values, List<String> names) {
    return names.stream().map(name -> text(values.get(name))).toList();
  }

  /** Returns words such as {@code fast-lr=0.1 seed=2}. */
  public static String label(Map<String, ?> values, Collection<String> names) {
    return names.stream()
        .map(name -> name + "=" + text(values.get(name)))
        .collect(Collectors.joining(" "));
  }

  /** Returns a value in words. */
  public static String text(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(Columns::text).collect(Collectors.joining(",", "[", "]"));
    } else if (value instanceof Double number && Double.isFinite(number)) {
      // 0.0001, where Java would write 1.0E-4.
      BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
      return Math.abs(digits.scale()) <= 6 ? digits.toPlainString() : digits.toString();
    }
    return value == null ? "-" : printable(value.toString());
  }

  /** Keeps a name from breaking a line, steering a terminal or spoiling XML. */
  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  /**
   * Returns a run's figure in words, with a mark if it is transductive and another run's is not.
   */
  public static String figure(Estimate figure, StoredRun run, List<StoredRun> all) {
    boolean marked = figure.exists() && run.isTransductive() && areMixed(all);
    return run.metric().format(figure) + (marked ? " T" : "");
  }

  static boolean areMixed(List<StoredRun> runs) {
    return runs.stream().anyMatch(StoredRun::isTransductive)
        && runs.stream().anyMatch(run -> !run.isTransductive());
  }

  /** Says in what the runs' figures are not alike. */
  public static List<String> warnings(List<StoredRun> runs) {
    List<String> warnings = new ArrayList<>();
    if (areMixed(runs)) {
      warnings.add("T marks a transductive figure, for which a query could see the others.");
    }
    List<String> names = differing(runs.stream().map(StoredRun::tasks).toList());
    if (!names.isEmpty()) {
      warnings.add("The runs are judged on different tasks (" + String.join(", ", names) + ").");
    }
    return warnings;
  }
}
